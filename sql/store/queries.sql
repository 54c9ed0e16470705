-- name: attach
-- The storage version lets clients from DuckDB 1.4 on open the file. Small row groups let every core
-- scan a part of the commits.
attach $path as {name} (storage_version 'v1.4.0', row_group_size 16384)

-- name: detach
detach ledger

-- name: spill_to
set temp_directory = $spill_folder

-- name: limit_memory
set memory_limit = $size

-- name: use_one_thread
set threads = 1

-- name: use_all_cores
reset threads

-- name: attach_other
attach $path as other (type duckdb, read_only)

-- name: detach_other
detach other

-- name: copy_table
create schema if not exists {schema};
create table {table} as from other.{table};

-- name: copy_to_compact
copy from database ledger to compact;
checkpoint compact;
detach compact;

-- name: use
use ledger

-- name: load_json
copy {table} from $path (format json, array true, maximum_object_size {bytes})

-- name: checkpoint
checkpoint ledger

-- name: drop_cache
-- Lowering the limit for a moment evicts the cached blocks. A permanently low limit could fail on a huge message.
set memory_limit = '24MB';
reset memory_limit;

-- name: other_tables
select schema_name || '.' || table_name
from duckdb_tables()
where database_name = 'other' and schema_name in ('raw', 'derived') and regexp_full_match(table_name, '\w+')

-- name: checksum
-- It reads every value of a table or view, and does not depend on the order of the rows.
select count(*), sum(hash(each_row)) from query_table($name) as each_row

-- name: keep
create or replace temporary table {table} as {query}
