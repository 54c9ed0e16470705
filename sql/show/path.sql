-- A file or a folder. The root's path is empty.

-- name: find
with known as materialized (select path from derived.paths where staging.is_below(path, $path))

select distinct case when path = $path then 'file' else 'folder' end, $path
from (
    select path from derived.head_files semi join known using (path)
    union all
    select path from raw.file_changes semi join known using (path) semi join derived.commits using (hash)
)
order by 1

-- name: touches
with landed as materialized (from staging.changes_below($key, false))

select hash, path, current_path, date, is_routine
from (
    from landed
    union all  -- A file that only other branches have.
    select hash, path, null from raw.file_changes where staging.is_below(path, $key) and not exists (from landed)
)
join staging.commits using (hash)

-- name: pick
-- As in the view hotspots, the commits of bots do not count. They have a list of their own.
select distinct hash from query_table($touches) where not is_routine

-- name: facts
with here as materialized (from derived.head_files where staging.is_below(path, $key))

select
    $key as path,
    (select role from derived.paths where path = $key) as role,
    (select count(*) from here) as file_count,
    not exists (from here) as is_absent_from_head,
    (select list(distinct current_path order by current_path) from query_table($touches)
        where current_path is not null and not exists (from here)) as moved_to,
    (select list(distinct path order by path) from query_table($touches)
        where path != $key and $key in (select path from derived.paths)) as other_paths,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    (select min(date) from query_table($touches)) as first_date,
    (select max(date) from query_table($touches)) as last_date
from query_table($commits)

-- name: bot_commits
select hash, date, person, category, subject
from staging.commits
semi join (from query_table($touches) where is_routine) using (hash)
join staging.verdicts using (hash)
order by category != 'fix', rank desc, hash

-- name: owners
select
    person, sum(line_count)::bigint as line_count, sum(line_count) / sum(sum(line_count)) over () as share, last_active
from blame
left join staging.last_activity using (person)
where staging.is_below(path, $key)
group by person, last_active
order by line_count desc, person

-- name: changes_with
with focused as (
    select hash from raw.file_changes semi join query_table($commits) using (hash)
    group by hash having count(*) <= rules.most_files_changed_together()
)

select current_path as path, count(distinct hash) as commit_count,
    commit_count / (select count(*) from focused) as share
from staging.file_lineage
semi join focused using (hash)
semi join derived.paths on paths.path = current_path and role not in ('generated', 'vendored')
anti join query_table($touches) using (current_path)
group by current_path
order by commit_count desc, current_path
