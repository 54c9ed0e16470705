-- commits_between: The rows of commits in git's a..b: those that b reaches and a does not. Each side is a
--     ref's name, a hash, or the start of one.

-- When several ledgers are attached, a macro reads the one whose name qualifies the call, or else the current database.
-- That can be the wrong ledger, for example when one query calls the macro for two. So each update writes the ledger's
-- stamp into this macro, which raises an error if the tables that it reads have a different stamp.
create or replace macro commits_between(a, b) as table
from commits
semi join staging.ancestors(case
    when staging.stamp() = /* stamp */ 0 then b
    else error('commits_between cannot find its ledger: call it for one at a time, and first run USE with its name')
end) using (hash)
anti join staging.ancestors(a) using (hash);
