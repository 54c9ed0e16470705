-- name: tables
-- What each reachable commit's message names that may be an entity's id. It is empty until there is an entity.
create or replace table derived.named_ids (
    hash varchar,
    ids struct(name varchar, closes boolean)[],
    subject_names varchar[],  -- Those that its subject is about, or the title or the branch of what it merges.
    line_names varchar[]      -- Those that a line of its body is about.
);

-- name: is_behind
select exists (from derived.entities)
    and (select count(*) from derived.named_ids) < (select count(*) from derived.commits)

-- name: add
insert into derived.named_ids
with unread as (
    select hash, lower(subject) as subject, lower(title) as title, lower(body) as body
    from raw.commits
    join derived.messages using (hash)
    anti join derived.named_ids using (hash)
),

found as (
    select hash, [rules.named_ids(text) for text in [
        subject || chr(10) || body,
        array_to_string([rules.claiming_subject(line) for line in list_distinct([subject, title])], chr(10)),
        coalesce(rules.claiming_lines(body), '')
    ]] as ids
    from unread
)

select hash, ids[1], [id.name for id in ids[2]], [id.name for id in ids[3]] from found
