-- name: tables
-- Commits with a sign in common are the same change. A sign is an MD5, because DuckDB's own hash may change with its
-- version. Only the sign of an edit in place has the title, which staging.copy_groups needs.
create or replace table derived.copy_signs (hash varchar, sign ubigint, title ubigint);

-- name: add
insert into derived.copy_signs
with recursive arrived as materialized (
    select
        hash, parents, subject, body, author_time, author_email,
        rules.without_tags(lower(bare_title)) as title,
        -- A backport's subject may keep the original's number beside its own.
        pull_requests || regexp_extract_all(subject, '\(([#!]\d+)\)', 1) as pull_requests
    from raw.commits
    join (from derived.messages where staging.is_among(hash, $hashes)) using (hash)
),

-- What the implementation's lines were and became. Settings are the implementation only where no code changes.
edits as (
    select hash, arg_min(in_place, nature) as in_place, arg_min(anywhere, nature) as anywhere
    from (
        select hash, nature, bit_xor(md5_number_lower(path || edit)) as in_place,
            sum(md5_number_lower(edit)) as anywhere
        from (select hash, nature, path, ' ' || coalesce(digest::varchar, concat(old_blob, '..', blob)) as edit
            from staging.change_natures)
        semi join arrived using (hash)
        where nature in ('code', 'settings')
        group by hash, nature
    )
    group by hash
),

-- A squash lists the subjects of its parts. Where those are picked one by one, the last of them stands for it.
picks(hash, parent, subjects) as (
    select hash, parents[1], [subject] from arrived where len(rules.picked_from(body)) = 1
    union all
    select picks.hash, parents[1], [subject] || subjects
    from picks
    join raw.commits as earlier on earlier.hash = parent
    where len(subjects) < rules.most_squashed_parts() and len(rules.picked_from(body)) = 1
),

squashes as (
    select hash, 'parts ' || array_to_string(subjects, chr(10)) as sign
    from (select hash, subjects from picks union all select hash, rules.squashed_subjects(body) from arrived)
    where len(subjects) > 1
),

-- A short title such as "fix typo" is no sign without more.
signs as (
    select hash, title, unnest(list_distinct([
        hash,
        [picked[1] for picked in [rules.picked_from(body)] if len(picked) = 1][1],
        nullif(regexp_extract(body, '(?m)^Change-Id: +(I[0-9a-f]{8,})', 1), ''),
        'in place ' || in_place,
        title || ' lines ' || anywhere,
        case when rules.is_distinctive_title(title) then title || ' by ' || author_email || author_time end,
        case when rules.is_distinctive_title(title) then title || ' for ' || rules.explanation(body) end
    ] || [title || ' in ' || number for number in pull_requests])) as sign, in_place
    from arrived
    left join edits using (hash)
)

select hash, md5_number_lower(sign), case when sign = 'in place ' || in_place then md5_number_lower(title) end
from signs
union all
select hash, md5_number_lower(sign), null from squashes
