-- fix_links: One row per link from a revert or a fix to an earlier commit, on all refs.
-- grain: hash, earlier_hash, kind
-- earlier_hash: The commit that it undoes, blames or continues.
-- kind: reverts (a revert, to what it undoes), introduced_by (a fix, to the commit that its message
--     blames) or follows_up (a fix, to a recent fix whose own lines it mends, or to a commit that its message says it
--     follows up).
create view fix_links as from staging.links_of_fixes('raw.file_changes', 'staging.citations');
