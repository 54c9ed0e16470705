-- releases: One row per tag that is a release, on all refs: one that ends in a version, or matches the setting
--     releases.
-- grain: name
-- name: The tag's name.
-- series: What stands before the version, less a last v, -, / or @. Empty if nothing does.
-- hash: The commit that it points to.
-- date: That commit's committer date.
-- previous: The highest release of the series that its history holds, pre-releases too. If it holds none,
--     or one higher than itself, the highest lower one that came before it. NULL for the first.
-- is_prerelease: Whether its version ends in alpha, beta, rc or the like.
create view releases as
select name, series, hash, to_timestamp(commit_time) as date, previous, is_prerelease
from derived.releases
join derived.tags using (name)
join raw.commits using (hash);
