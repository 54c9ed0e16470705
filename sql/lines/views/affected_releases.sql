-- affected_releases: One row per fix on HEAD and release that cannot be ruled out from having its bug. A release is
--     left out only if it contains the fix or a copy of it, or contains no earlier form of the lines that the fix
--     changes. Only the series whose package has or had those files are considered. Where the history cannot tell,
--     every release without the fix is listed.
-- grain: hash, release
-- hash: The fix.
-- earlier_hash: The commit that most likely caused the bug, as in bug_origins. NULL if there is no suspect.
-- release: The release's name.
-- series: The release's series.
-- confidence: From 0 to 1: the share of such rows that do have the bug, as measured on advisories.
-- is_likely: Whether the release is in the narrower range: it contains the commit that likely introduced the bug.
create view affected_releases as
with mending as materialized (from staging.fixing_commits),

bounds as materialized (from staging.bug_bounds('mending')),

grounds as (select hash, min(ground) as ground, max(share) as share from bounds where is_likely group by hash),

stretches as materialized (
    select
        hash, earlier_hash, series, first_height, last_height, is_likely,
        rules.release_confidence(is_likely, ground, share) as confidence
    from staging.bug_stretches('bounds')
    left join grounds using (hash)
    left join (select hash, earlier_hash from staging.suspects('mending') where is_best) using (hash)
    where is_listed
)

-- There are millions of rows. A join with the releases might keep them all in memory, while unnest streams them.
select hash, earlier_hash, unnest(names[first_height + 1 : last_height + 1]) as release, series, confidence, is_likely
from stretches
join (select series, list(name order by height) as names from derived.releases group by series) using (series);
