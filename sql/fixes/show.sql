-- An advisory.

-- name: find
select id
from (select unnest(rules.advisories($name)) as id)
where lower(id) = lower($name) and (
    exists (from staging.verdicts where list_contains(advisories, id))
    or exists (from raw.commits semi join derived.commits using (hash) where contains(lower(subject || body), lower(id))
        and list_contains(rules.advisories(subject || ' ' || body), id))
)

-- name: choose
create or replace temporary table picked as select hash from staging.verdicts where list_contains(advisories, $key)

-- name: facts
select count(distinct fix_key) as fix_count, min(date) as first_date, max(date) as last_date from chosen

-- name: mentions
select hash, date, person, subject
from staging.commits
anti join picked using (hash)
where contains(lower(subject || body), lower($key)) and list_contains(rules.advisories(subject || ' ' || body), $key)
order by rank desc, hash
