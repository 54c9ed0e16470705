-- matching_commits: The commits on HEAD whose messages match a text, as `gitledger search` ranks them: hash, and a
--     score that is higher for a better match.

-- sql/overview/views/commits_between.sql explains the check of the stamp.
create or replace macro matching_commits(text) as table
select hash, score
from staging.ranked_commits('derived.landings', case
    when staging.stamp() = /* stamp */ 0 then text::varchar
    else error('matching_commits cannot find its ledger: call it for one at a time, and first run USE with its name')
end)
order by score desc, rank desc, hash;
