-- name: release
select name from derived.releases where $name in (name, 'refs/tags/' || name) or name = 'v' || $name
order by name != $name
limit 1

-- name: path
select distinct case when path = $path then 'file' else 'folder' end, $path
from derived.paths
where (path = $path or starts_with(path, $path || '/') or $path = '')
    and (path in (select path from derived.head_files)
        or path in (select path from raw.file_changes semi join derived.commits using (hash)))
order by 1

-- name: entities
-- Those that have the id now come before those that had it. A file of records is a file.
select entity_key, entity_id
from derived.entities
semi join (
    from derived.entity_steps
    where lower(id) = lower($name) or entity_key = $name or (place = '' and $path::varchar in (path, folder))
) using (entity_key)
qualify 1 = rank() over (order by not (is_at_head and (lower(entity_id) = lower($name) or path = $path::varchar)) nulls last)
order by is_at_head desc, rules.is_archived(path), path

-- name: entities_called
select entity_key, entity_id from staging.nearest_names where name = rules.plain_name($name) order by entity_id

-- name: pull_request
-- Its merge, or else its first commit.
select hash
from staging.pull_requests
join derived.commits using (hash)
join (select hash, len(parents) > 1 as is_merge from raw.commits) using (hash)
where target = $name
order by is_merge desc, case when is_merge then -rank else rank end
limit 1

-- name: feature
select feature
from staging.grouping
where on_head and (feature = staging.folded(lower($name)) or lower($name) in (first_name, scope))
order by feature != lower($name), feature
limit 1

-- name: names
select entity_id from derived.entities
union select name from derived.releases
union select path from derived.head_files
union select staging.folder(path) from derived.head_files where contains(path, '/')
union select feature from staging.grouping
order by all
