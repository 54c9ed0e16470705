-- release_commits: One row per release and commit that it brings, on all refs: git's range from its predecessor. That
--     is the highest lower version of its series whose date is no later, and for a final release the highest such final
--     one. Where there are packages, it brings only the commits that change what it ships: its own folder and the
--     untagged members that it depends on, less any package inside those that has releases of its own.
-- grain: release, hash
-- release: The release's name.
-- series: Its series.
create view release_commits as
select release, series, hash
from (select release, series, unnest(generate_series(first_number, last_number)) as number from derived.package_ranges)
join derived.commit_numbers using (number);
