-- name: choose
create or replace temporary table picked as select hash from staging.release_commits where release = $key

-- name: facts
select
    releases.*,
    (select list(name order by name) from releases as twin where twin.hash = releases.hash and name != $key)
        as other_tags,
    (select count(*) from chosen) as commit_count,
    (select count(distinct fix_key) from chosen) as fix_count,
    (select count(distinct person) from chosen) as author_count
from releases
where name = $key
