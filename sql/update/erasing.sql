-- name: unreachable_with_text
-- Each layer and unreachable commit for which the layer holds text of the commit's files.
with unreachable as materialized (select hash from raw.commits anti join derived.commits using (hash))

select layer, hash from raw.coverage semi join unreachable using (hash)
where layer in (select unnest($layers::varchar[]))
union
select 'changes', hash
from raw.file_changes
semi join unreachable using (hash)
where added_notes is not null or regexp_matches(hunk_headers, ' @@.')
union
select 'changes', hash from raw.changelog_entries semi join unreachable using (hash)

-- name: has_unique_text
-- Whether the commits $hashes have any stored text of files that none of the commits $others has.
with commits as materialized (
    select unnest($hashes::varchar[]) as hash, true as is_own
    union all
    select unnest($others::varchar[]), false
),

-- Above 4 MB, comparing the changed lines would take too much memory, so the answer is then true.
has_many_lines as (select coalesce(sum(strlen(lines)), 0) > 4e6 from raw.changed_lines semi join commits using (hash)),

texts as (
    select is_own, unnest(regexp_extract_all(hunk_headers, ' @@(.+)', 1) || [added_notes]) as text
    from raw.file_changes join commits using (hash)
    union all
    select is_own, unnest([text, heading, version]) from raw.changelog_entries join commits using (hash)
    union all
    select is_own, unnest(string_split(words, ' ')) from raw.changed_words join commits using (hash)
    union all
    select is_own, unnest(string_split(lines, chr(10))) from raw.changed_lines join commits using (hash)
    where not (from has_many_lines)
    union all
    select is_own, name from raw.function_changes join commits using (hash)
)

select (from has_many_lines) or exists (select text from texts where text != '' group by text having bool_and(is_own))

-- name: erase_source_of_changes
update raw.file_changes
set hunk_headers = regexp_replace(hunk_headers, ' @@.+', ' @@', 'g'), added_notes = null
where hash in (select unnest($hashes::varchar[]))

-- name: erase_changelog_entries
delete from raw.changelog_entries where hash in (select unnest($hashes::varchar[]))

-- name: outdate_changes
update raw.coverage set version = 0 where layer = 'changes' and hash in (select unnest($hashes::varchar[]))

-- name: unreachable
select hash from raw.coverage except select hash from derived.commits order by hash

-- name: counts
select
    (select count(*) from raw.file_changes anti join derived.commits using (hash)),
    (select count(*) from raw.entity_versions anti join derived.commits using (hash))

-- name: erase_from_events
-- Erases the subjects of unreachable commits, and the ids of entities that are gone. An id is declared in an entity's
-- file, or is a part of its path. So it is erased once no remaining version declares it or has it in its path.
with unknown_ids as (
    select distinct entity_id
    from raw.events
    anti join derived.entities using (entity_id)
    anti join raw.entity_versions on declared_id = entity_id
    where entity_id is not null
),

lost_ids as (from unknown_ids anti join (select distinct path from raw.entity_versions) on contains(path, entity_id)),

erased as (
    select
        event_id,
        subject is not null and hash not in (select hash from derived.commits) as loses_subject,
        entity_id in (from lost_ids) is true as loses_entity
    from raw.events
)

update raw.events
set
    subject = case when not loses_subject then subject end,
    entity_id = case when not loses_entity then entity_id end,
    entity_type = case when not loses_entity then entity_type end
from erased
where erased.event_id = events.event_id and (loses_subject or loses_entity)
