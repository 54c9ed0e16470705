-- name: choose
-- The commits that built it.
create or replace temporary table picked as
select distinct hash
from staging.entity_work
semi join staging.code_changes using (hash)
where entity_key = $key

-- name: facts
select
    entity_id,
    entity_type,
    coalesce(entities.title, latest.title) as title,
    latest.status,
    state,
    status_since,
    latest.path,
    is_archived,
    not is_at_head as is_deleted,
    nullif(latest.resolution, '') as resolution
from staging.entities as latest
left join entities using (entity_key, entity_id, entity_type)
where entity_key = $key

-- name: criteria
select is_checked, text from criteria where entity_key = $key order by is_checked, position

-- name: links
select relation, other_id as entity_id, status, title
from staging.links_around($key)

-- name: files
select coalesce(current_path, path) as path, count(*) as commit_count, sum(additions + deletions)::bigint as line_count
from staging.file_lineage
semi join chosen using (hash)
join derived.paths using (path)
where role in ('source', 'test')
group by all
order by line_count desc, path

-- name: later_fixes
with built as (
    select file_key, min(rank) as built_at
    from staging.file_lineage
    semi join chosen using (hash)
    join derived.paths using (path)
    where role = 'source'
    group by file_key
),

later as (
    select distinct hash from staging.file_lineage join built using (file_key) anti join chosen using (hash)
    where rank > built_at
)

select hash, date, subject
from staging.verdicts
semi join later using (hash)
join staging.commits using (hash)
where category = 'fix'
order by rank, hash
