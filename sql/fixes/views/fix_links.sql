-- fix_links: One row per link from a revert or a fix to an earlier commit, on all refs.
-- grain: hash, earlier_hash, kind
-- earlier_hash: The earlier commit, which it reverts, blames or follows up.
-- kind: reverts if it undoes the earlier commit; introduced_by if it is a fix whose message blames the earlier commit;
--     follows_up if it is a fix that changes lines written by a recent fix, or whose message says that it follows up
--     the earlier commit.
create view fix_links as from staging.links_of_fixes('raw.file_changes', 'staging.citations');
