-- name: find
-- The functions that match a name. Those at HEAD come first, then exact matches, then those with the most changes.
with histories as (
    select function_key, arg_max(name, rank) as name, arg_max(path, rank) as last_path, list(distinct path) as paths,
        count(*) as change_count
    from staging.function_lineage
    group by function_key
)

select function_key, histories.name, coalesce(path, last_path) || ':' || histories.name
from histories
left join (select function_key, min(path) as path from functions group by function_key) using (function_key)
left join derived.paths using (path)
where function_key = $name
    or ends_with('.' || histories.name, '.' || $name)
        and ($path::varchar is null or list_contains(paths || [path], $path))
order by path is null, role != 'source', histories.name != $name, change_count desc, function_key

-- name: pick
select distinct hash, path, name, change, rank
from staging.function_lineage
join raw.function_changes using (hash, path, name)
where function_key = $key

-- name: facts
with present as materialized (from functions where function_key = $key order by path, start_line limit 1)

select
    $key as function_key,
    coalesce((select path from present), (select arg_max(path, rank) from query_table($picked))) as path,
    (select start_line from present) as start_line,
    (select end_line from present) as end_line,
    not exists (from present) as is_absent_from_head,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    min(date) as first_date,
    max(date) as last_date
from query_table($commits)

-- name: places
select path, min(date) as first_date, max(date) as last_date, count(distinct hash) as commit_count
from query_table($picked)
join query_table($commits) using (hash, rank)
group by path
order by max(rank) desc, min(rank) desc, path
