-- An advisory.

-- name: is_known
select exists (from derived.named_advisories where advisory = $key)
    or exists (from staging.verdicts where list_contains(advisories, $key))

-- name: choose
create or replace temporary table picked as select hash from staging.verdicts where list_contains(advisories, $key)

-- name: facts
select count(distinct fix_key) as fix_count, min(date) as first_date, max(date) as last_date from chosen

-- name: mentions
select hash, date, person, subject
from staging.commits
anti join picked using (hash)
semi join (from derived.named_advisories where advisory = $key) using (hash)
order by rank desc, hash
