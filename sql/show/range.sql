-- The key of a range is its two commits, as A..B.

-- name: pick
from staging.ancestors(split_part($key, '..', 2)) except from staging.ancestors(split_part($key, '..', 1))

-- name: facts
select
    split_part($key, '..', 1) as start_hash,
    split_part($key, '..', 2) as end_hash,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    count(distinct person) as author_count,
    min(date) as first_date,
    max(date) as last_date
from query_table($commits)

-- name: features
select feature, count(*) as commit_count
from staging.grouping
semi join query_table($commits) using (hash)
where feature is not null
group by feature
order by commit_count desc, feature
