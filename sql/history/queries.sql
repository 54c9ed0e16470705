-- name: status
select
    (select max(observed_at) from raw.updates) as updated_at,
    (select count(*) from derived.commits) as commit_count,
    (select count(*) from file_changes) as file_change_count,
    (select count(*) from refs) as ref_count,
    (select count(*) from derived.entities where is_at_head) as entity_count,
    (select coalesce(histogram(kind), map {}) from problems) as problems,
    (select coalesce(list(name order by name), []) from raw.layers) as layers

-- name: is_shallow
select exists (from (from raw.problems where kind = 'shallow_boundary') semi join derived.commits using (hash))

-- name: has_layer_and_size
select exists (from raw.layers where name = $layer), (select count(*) from derived.commits)

-- name: has_path
select exists (from derived.paths where staging.matches(path, $path, $is_glob))

-- name: resolve
select staging.find_commit($revision)

-- name: hashes_between
select hash
from derived.commits
semi join staging.ancestors($b) using (hash)
anti join staging.ancestors($a) using (hash)
order by rank desc, hash desc

-- name: pull_request
select hash from staging.numbered_commits where target = $name
