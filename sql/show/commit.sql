-- name: pick
select $key::varchar as hash

-- name: facts
with requests as materialized (select target from staging.pull_requests where hash = $key)

select
    hash,
    commits.subject,
    nullif((select title from derived.messages where hash = $key), subject) as title,
    date,
    person,
    (select list(distinct person order by person)
        from staging.authorships([$key]) join derived.persons using (name, email)
        where is_co_author and person != commits.person) as co_authors,
    category,
    reason,
    confidence,
    $feature::varchar as feature,
    (select string_agg(target, ' ' order by target) from requests) as pull_request,
    (select list(target order by target) from staging.issue_mentions anti join requests using (target)
        where hash = $key) as issues,
    hash in (select hash from derived.landings) as on_head,
    (select body from raw.commits where hash = $key) as body
from query_table($commits) as commits

-- name: first_parent
select parents[1], hash in (from staging.unknown_changes) from derived.commits where hash = $key

-- name: files
select change, additions, deletions, path
from raw.file_changes where hash = $key order by additions + deletions desc, path

-- name: merged
select hash, date, person, subject
from staging.commits
where hash in (select hash from derived.landings where merged_by = $key)
order by rank desc, hash

-- name: tasks
-- The entities that the commit is tied to. A merge also has those that its merged commits built.
select entity_id, latest.status, title, count(*) as commit_count, min(relation) as relation
from (
    select entity_key, relation from entity_commits
    where hash = $key or relation = 'built' and hash in (select hash from derived.landings where merged_by = $key)
)
join staging.entities as latest using (entity_key)
group by entity_key, entity_id, latest.status, title
order by list_position(['built', 'planned', 'mentions'], min(relation)), entity_id

-- name: copies
select hash, date, hash in (select hash from derived.landings) as on_head, subject
from derived.copy_groups
semi join query_table($commits) using (first_copy)
join staging.commits using (hash)
where hash != $key
order by rank, hash

-- name: links
-- The links from and to the commit: those of the view fix_links, and those made by the message of any other commit.
with own_paths as materialized (select unnest([path, old_path]) from raw.file_changes where hash = $key),

nearby as (from raw.file_changes where path in (from own_paths) or old_path in (from own_paths)),

own_citations as materialized (from staging.citations where $key in (hash, earlier_hash)),

links as materialized (from staging.links_of_fixes('nearby', 'own_citations') union from own_citations),

sides as (
    select replace(kind, '_', ' ') as relation, earlier_hash as hash from links where hash = $key
    union all
    select
        case kind when 'reverts' then 'reverted by' when 'follows_up' then 'followed up by' else 'blamed by' end, hash
    from links
    where earlier_hash = $key
)

select relation, hash, date, subject from sides join staging.commits using (hash) order by rank, hash, relation

-- name: suspects
select earlier_hash as hash, date, person, subject, confidence
from (from query_table($suspects) where hash = $key)
join staging.commits on commits.hash = earlier_hash
order by is_best desc, blame_rank

-- name: releases
with own as (select $key::varchar as hash)

select release, date as released_at, copy
from staging.first_releases('own')
join (select name as release, date from releases) using (release)
order by released_at, release

-- name: why_unreleased
with own as (select $key::varchar as hash)

select reason from staging.why_unreleased('own')

-- name: has_a_named_cause
select exists (from staging.named_causes where hash = $key)

-- name: is_copy_of_a_fix
-- Whether the commit or a copy of it is a fix. A copy of a merge also stands for the commits that the merge brought in,
-- and so does a merge from an advisory's private fork.
with own as (select $key::varchar as hash),

copies as materialized (select copy from staging.copies_of('own')),

standing_in as (
    from copies except from own
    union select hash from derived.messages where hash = $key and is_from_private_fork
)

select exists (
    from staging.verdicts
    where category = 'fix' and (
        hash in (from copies)
        or hash in (select hash from derived.landings where merged_by in (from standing_in))
    )
)
