-- name: pick
select hash from staging.commits where person = $key

-- name: facts
with own as materialized (from derived.persons where person = $key)

select
    $key as person,
    (select list(distinct name order by name) from own where name not in ('', $key)) as other_names,
    (select list(distinct email order by email) from own where email != '') as emails,
    (select bool_or(is_bot) from own) as is_bot,
    (select bool_or(is_bot and not is_routine) from own) as is_agent,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    (select count(distinct hash) from staging.authorships(null) semi join own using (name, email)
        semi join derived.commits using (hash) anti join query_table($commits) using (hash)) as co_authored_count,
    min(date) as first_date,
    (select last_active from staging.last_activity where person = $key) as last_date
from query_table($commits)

-- name: sole_files
-- The code at HEAD that no other person has changed. Bots do not count.
select current_path as path, count(*) as commit_count
from staging.file_lineage
join staging.commits using (hash)
semi join derived.paths on paths.path = current_path and role in ('source', 'test')
where not is_bot or person = $key
group by current_path
having bool_and(person is not distinct from $key)
order by commit_count desc, current_path

-- name: sole_files_by_lines
-- The code files at HEAD in which this person wrote at least nine lines in ten.
select path, line_count, share
from ownership
semi join (from derived.paths where role in ('source', 'test')) using (path)
where person = $key and share >= 0.9
order by line_count desc, path
