-- name: status
select
    (select max(observed_at) from raw.updates) as updated_at,
    (select count(*) from derived.commits) as commit_count,
    (select count(*) from file_changes) as file_change_count,
    (select count(*) from refs) as ref_count,
    (select count(*) from derived.entities where is_at_head) as entity_count,
    (select coalesce(histogram(kind), map {}) from problems) as problems,
    (select coalesce(list(name order by name), []) from raw.layers) as layers
