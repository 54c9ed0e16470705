-- commits_between: The rows of commits in git's a..b: those that b reaches and a does not. Each side is a
--     ref's name, a hash, or the start of one.

-- A macro finds its ledger by the name that the query puts before it, or else takes the one in use. That can be the
-- wrong one, as when a query calls it for two. So each update writes the ledger's stamp here, and the macro refuses to
-- answer from another's rows.
create or replace macro commits_between(a, b) as table
from commits
semi join staging.ancestors(case
    when staging.stamp() = /* stamp */ 0 then b
    else error('commits_between cannot find its ledger: call it for one at a time, and first run USE with its name')
end) using (hash)
anti join staging.ancestors(a) using (hash);
