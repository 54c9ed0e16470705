-- name: is_built_and_size
select exists (from raw.layers where name = 'lines'), (select count(*) from derived.commits)

-- name: need
select hash from blame limit 1
