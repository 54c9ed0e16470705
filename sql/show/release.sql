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
select reason from staging.why_unreleased('chosen')

-- name: find_origin
-- Only HEAD's commits have suspects, so a backport goes by its copy there, or by what that merged.
create or replace temporary table origin as
with copies as (
    select hash from derived.copy_groups semi join chosen using (first_copy) where hash not in (from picked)
),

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

-- name: bug_ranges
select * exclude (hash, first_place) from staging.bug_ranges('origin') order by series, first_place

-- name: has_releases
select exists (from derived.releases)
