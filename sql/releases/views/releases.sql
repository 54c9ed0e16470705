-- releases: One row per tag that is a release, on all refs: one that ends in a version, or matches the setting
--     releases.
-- grain: name
-- name: The tag's name.
-- series: The tag's prefix before the version, without a trailing v, -, _, ., / or @. Empty if there is none. If one
--     series continues another, as v1.2 continues Shop-v1.1, both have the name of the later one.
-- hash: The commit that it points to.
-- date: That commit's committer date.
-- previous: The highest lower version of its series whose date is no later, which may be a pre-release. NULL if
--     there is none.
-- is_prerelease: Whether its name has alpha, beta, rc or the like.
-- folder: The folder of its package when it was tagged. NULL for the root.
-- line: The first two numbers of its version, such as 7.2. NULL if it has no version.
create view releases as
select name, series, hash, to_timestamp(commit_time) as date, previous, is_prerelease, folder, line
from derived.releases
join derived.tags using (name)
join raw.commits using (hash);
