-- Templates for gitledger/store/attached_macros.py. While a client only prepares a statement, no query is running.
-- current_query_id() then returns its maximum, 18446744073709551615, and current_query() would fail.
--
-- `ledger` gives the prefix before the macro's name in the running query, such as 'shop.', or '' if it has none. It
-- first removes strings, comments and 'main.' from that query.

-- name: ledger
(case when current_query_id() < 18446744073709551615 then regexp_extract(
    regexp_replace(current_query(), '''[^'']*''|--.*|/\*(?s:.*?)\*/|(?i)\bmain\.', '', 'g'),
    '(?i)((?:"[^"]+"|\w+)\.)"?{name}"?\s*\(',
    1
) else '' end)

-- name: table
{alias} as not materialized (from query_table({ledger} || '{table}')),

-- name: define
-- Python's `sql` prepares a statement to learn its columns, and runs it later. If no ledger is the current database
-- then, it gets `stand_in`, which has the right columns and fails when it runs. This definition itself also binds
-- `stand_in`: every update repeats it, and binding `answer` would take three times as long.
create or replace macro {name}({parameters}) as table
with {tables}

answer as not materialized ({body}),

stand_in as (
    select {columns} where error('a prepared {name} reads the ledger that is in use: first run USE with its name')
)

from query_table(case
    when current_query_id() = 18446744073709551615
        then case current_database() when 'memory' then 'stand_in' else 'answer' end
    when contains(current_query(), 'create or replace macro {name}(') then 'stand_in'
    else 'answer'
end);

-- name: columns
describe from {name}({nulls})

-- name: keep
-- Stores the definitions of the public macros, so that an update can put in its stamp without inlining them again.
create macro staging.public_macros() as map {{{scripts}}}
