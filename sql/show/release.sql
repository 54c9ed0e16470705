-- name: pick
select hash from release_commits where release = $key

-- name: facts
select
    releases.*,
    (select predecessor from derived.releases where name = $key) as adds_to,
    (select list(name order by name) from releases as twin where twin.hash = releases.hash and name != $key)
        as other_tags,
    (select count(*) from query_table($commits)) as commit_count,
    (select count(distinct fix_key) from query_table($commits)) as fix_count,
    (select count(distinct person) from query_table($commits)) as author_count
from releases
where name = $key
