-- release_commits: One row per release and commit that is new in it, on all refs: git's range predecessor..release.
--     The predecessor is the highest lower version of the same series whose date is no later. A final release skips
--     pre-releases for this. In a repository with packages, only the commits that change what the release ships are
--     listed. It ships its own folder and the untagged packages that it depends on, except for any package inside
--     those that has releases of its own.
-- grain: release, hash
-- release: The release's name.
-- series: Its series.
create view release_commits as
select release, series, hash
from (select release, series, unnest(generate_series(first_number, last_number)) as number from derived.package_ranges)
join derived.commit_numbers using (number);
