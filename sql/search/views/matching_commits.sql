-- matching_commits: The commits on HEAD whose messages match a text, as `gitledger search` ranks them: hash, and a
--     score that is higher for a better match.

-- The file of commits_between says what the stamp is for.
create or replace macro matching_commits(text) as table
select hash, score
from staging.ranked_commits('derived.landings', case
    when staging.stamp() = /* stamp */ 0 then text::varchar
    else error('matching_commits reads the ledger that is in use: first run USE with the name of this one')
end)
order by score desc, rank desc, hash;
