-- An advisory.

-- name: is_known
select exists (from derived.named_advisories where advisory = $key)
    or exists (from derived.announced_advisories where advisory = $key)
    or exists (from staging.verdicts where list_contains(advisories, $key))

-- name: pick
select hash from staging.verdicts where list_contains(advisories, $key)

-- name: facts
select count(distinct fix_key) as fix_count, min(date) as first_date, max(date) as last_date from query_table($commits)

-- name: mentions
select hash, date, person, subject
from staging.commits
anti join query_table($commits) using (hash)
where hash in (
    select hash from derived.named_advisories where advisory = $key
    union all select hash from derived.announced_advisories where advisory = $key
)
order by rank desc, hash

-- name: candidates
-- Possible fixes: the commits of the releases under which a changelog names the advisory. An entry under no version
-- belongs to the release of the commit that wrote it.
with announced as materialized (select release, hash from derived.announced_advisories where advisory = $key),

announcing as (
    select release from announced
    union
    select release from release_commits semi join (from announced where release is null) using (hash)
)

select release, hash, date, category, subject
from release_commits
semi join announcing using (release)
join staging.verdicts using (hash)
join staging.commits using (hash)
where hash in (select hash from derived.verdicts where rules.can_be_promoted_to_a_fix(category, changes_implementation))
order by category != 'fix', rank desc, hash, release
