-- name: attach
-- The storage version lets clients from DuckDB 1.4 on open the file. Small row groups let every core
-- scan a part of the commits. A draft that fails is thrown away, so it needs no log.
attach $path as ledger (storage_version 'v1.4.0', row_group_size 16384, recovery_mode 'no_wal_writes')

-- name: use
use ledger

-- name: checkpoint
checkpoint ledger

-- name: checkpoint_midway
-- Merging row groups holds them all in memory, on top of what a long index needs. A later update merges them.
set max_vacuum_tasks = 0;
checkpoint ledger;

-- name: drop_cache
-- Lowering the limit for a moment evicts what has been written. A lasting limit could fail a query.
set memory_limit = '24MB';
reset memory_limit;

-- name: format_version
select max(version) from raw.formats

-- name: position
select
    git_dir,
    (
        select list([full_name, hash])
        from (select full_name, arg_max_null(new_hash, update_id) as hash from raw.ref_events group by full_name)
        where hash is not null
    ),
    inputs,
    objects_stamp,
    (
        select list_sort(list(distinct id))
        from (select unnest(missing_objects) as id from raw.problems anti join raw.outdated using (hash))
    )
from raw.updates
order by update_id desc
limit 1

-- name: landmarks
select hash from raw.commits where len(parents) = 0
union
select new_hash from raw.ref_events where new_hash is not null

-- name: record_update
insert into raw.updates
select
    coalesce(max(update_id), 0) + 1, now(), $git_dir, map($input_names, $input_values), $objects_stamp, $added, $removed
from raw.updates
returning update_id

-- name: drop_statements
select format('drop view "{}"', view_name)
from duckdb_views()
where database_name = 'ledger' and schema_name = 'main' and not internal
union all
select 'drop macro table if exists commits_between'
union all
select format('drop schema if exists {} cascade', unnest(['staging', 'rules', 'derived']))

-- name: view_columns
select table_name, list(column_name order by column_index)
from duckdb_columns()
where database_name = 'ledger' and schema_name = 'main' and not internal
group by table_name
