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
-- This and the rest are about the commit that is picked.
select reason from staging.why_unreleased('picked')

-- name: has_a_named_cause
select exists (from staging.named_causes semi join picked using (hash))

-- name: is_copy_of_a_fix
-- A copy of a merge also stands for the commits that the merge brought. So does one from an advisory's private fork.
with copies as materialized (select copy from staging.copies_of('picked')),

standing_in as (
    from copies except from picked
    union select hash from derived.messages semi join picked using (hash) where is_from_private_fork
)

select exists (
    from staging.verdicts
    where category = 'fix' and (
        hash in (from copies)
        or hash in (select hash from derived.landings where merged_by in (from standing_in))
    )
)
