-- name: is_shallow
select exists (from (from raw.problems where kind = 'shallow_boundary') semi join derived.commits using (hash))

-- name: has_layer_and_size
select exists (from raw.layers where name = $layer), (select count(*) from derived.commits)

-- name: resolve
select staging.find_commit($revision)

-- name: hashes_between
select hash
from derived.commits
semi join staging.ancestors($b) using (hash)
anti join staging.ancestors($a) using (hash)
order by rank desc, hash desc
