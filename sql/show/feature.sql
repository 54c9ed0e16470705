-- name: choose
create temporary table picked as
select hash from staging.grouping semi join derived.landings using (hash) where feature = $key

-- name: facts
-- The view features has these too, but judges every commit to get them. A test holds the two together.
select
    $key as feature,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    count(distinct person) as author_count,
    min(date) as first_date,
    max(date) as last_date
from chosen
