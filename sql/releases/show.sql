-- name: choose
create or replace temporary table picked as select hash from release_commits where release = $key

-- name: facts
select
    releases.*,
    (select predecessor from derived.releases where name = $key) as adds_to,
    (select list(name order by name) from releases as twin where twin.hash = releases.hash and name != $key)
        as other_tags,
    (select count(*) from chosen) as commit_count,
    (select count(distinct fix_key) from chosen) as fix_count,
    (select count(distinct person) from chosen) as author_count
from releases
where name = $key

-- name: standing
-- This and the next three are about a chosen commit.
with living as (from staging.changed_series('chosen') semi join (from staging.series where is_living) using (series))

select
    exists (from derived.commit_numbers semi join chosen using (hash)),
    exists (from staging.unshipped('living'))
        or exists (from derived.commits semi join chosen using (hash) anti join derived.commit_numbers using (hash)
            where len(parents) > 1)

-- name: find_origin
-- Only HEAD's commits have suspects, so a backport goes by its copy there, or by what that merged.
create or replace temporary table origin as
with copies as (select hash from copy_groups semi join chosen using (first_copy) where hash not in (from picked)),

forms as (
    select hash from chosen
    union from copies
    union select hash from derived.landings where merged_by in (from copies)
)

select hash, earlier_hash, confidence
from staging.suspects('forms')
where is_best
order by hash not in (select hash from chosen), confidence desc, hash
limit 1

-- name: origin
select earlier_hash, confidence from origin

-- name: bug_states
-- A release that holds neither the cause nor the cure has no state.
with holders as materialized (from staging.bug_holders('origin', 'copy_groups'))

select releases.series, name, version, is_cured
from derived.releases
left join holders on release = name
where not is_floating and releases.series in (select series from holders)
order by releases.series, height

-- name: has_releases
select exists (from derived.releases)
