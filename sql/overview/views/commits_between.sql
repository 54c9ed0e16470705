-- commits_between: The rows of commits in git's a..b: those that b reaches and a does not. Each side is a
--     ref's name, a hash, or the start of one.

-- DuckDB looks up a macro's tables in the database that is in use, whichever one the macro came from. So each
-- update writes the ledger's stamp here, and the macro refuses to answer from another's rows.
create or replace macro commits_between(a, b) as table
from commits
semi join staging.ancestors(case
    when staging.stamp() = /* stamp */ 0 then b
    else error('commits_between reads the ledger that is in use: first run USE with the name of this one')
end) using (hash)
anti join staging.ancestors(a) using (hash);
