-- affected_releases: One row per fix on HEAD and release that has its bug: one that holds the best suspect or a copy
--     of it, and neither the fix, a copy of the fix, nor a revert of the suspect. Only the series whose package the fix
--     changes count.
-- grain: hash, release
-- hash: The fix.
-- earlier_hash: Its best suspect.
-- release: The release's name.
-- series: The release's series.
-- confidence: From 0 to 1: that of the suspect, on which it depends where the affected releases begin.
create view affected_releases as
with origins as materialized (
    select hash, earlier_hash, confidence from staging.suspects('derived.landings') where is_best
),

marked as materialized (from staging.bug_marks('origins'))

select hash, earlier_hash, release, series, confidence
from staging.affected('origins', 'marked')
join origins using (hash);
