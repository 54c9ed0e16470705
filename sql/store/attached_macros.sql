-- Templates for gitledger/store/attached_macros.py. While a client only prepares a statement, no query is running:
-- current_query_id() is then the greatest number that it can be, and current_query() would fail.

-- name: ledger
(case when current_query_id() < 18446744073709551615 then regexp_extract(
    regexp_replace(current_query(), '''[^'']*''|--.*|/\*(?s:.*?)\*/|(?i)\bmain\.', '', 'g'),
    '(?i)((?:"[^"]+"|\w+)\.)"?{name}"?\s*\(',
    1
) else '' end)

-- name: table
{alias} as not materialized (from query_table({ledger} || '{table}')),

-- name: define
-- Python's `sql` asks for the columns first, and runs the statement later. With no ledger in use, it gets a stand-in.
-- So does this definition itself, which every update repeats, and which would take three times as long with the answer.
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
-- An update defines them again with its stamp, and need not write them out for that.
create macro staging.public_macros() as map {{{scripts}}}
