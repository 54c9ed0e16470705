-- name: views
select view_name as "view", comment as description
from duckdb_views()
where database_name = current_database() and schema_name = 'main' and not internal
order by view_name

-- name: columns
select
    column_name as "column",
    replace(data_type, 'TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ') as type,
    comment as description
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and table_name = $view
order by column_index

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

-- name: resolve
select staging.find_commit($revision)

-- name: hashes_between
select hash
from derived.commits
semi join staging.ancestors($b) using (hash)
anti join staging.ancestors($a) using (hash)
order by rank desc, hash desc

-- name: lines_and_size
select exists (from raw.layers where name = 'lines'), (select count(*) from derived.commits)

-- name: need_lines
select hash from blame limit 1
