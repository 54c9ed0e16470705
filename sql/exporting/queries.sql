-- These statements take their inputs in {blanks}, because the last of them becomes the text of an export's query.
--
-- A key is stored as a struct of texts, because Parquet does not give every type back as it was. Keys are compared as
-- one text, in which NULL equals NULL.

-- name: describe
select column_name, column_type from (describe {source})

-- name: no_recent_rows
select null::{stored_key} as key, 0::ubigint as digest, false as is_gone limit 0

-- name: recent_rows
-- A state is a large base file, and a small file of the rows that have come or gone since the base was written.
from read_parquet({file})

-- name: nothing_sent
select key, digest from {recent}

-- name: sent
-- The key and the digest of each row that the consumer has.
select key, digest from read_parquet({file}) where digest not in (select digest from {recent} where is_gone)
union all
select key, digest from {recent} where not is_gone

-- name: differences
-- The current rows that are new or changed, and the digests of the sent rows that no longer exist. DuckDB holds in
-- memory the side of a join that it expects to be smaller. Passing the digests through a list makes it choose them.
select present.digest, key, {row} as row, remembered.digest as outdated_digest
from (select each_row, {key} as key, {digest} as digest from {source} as each_row) as present
full join (select unnest(list(digest)) as digest from ({sent})) as remembered on remembered.digest = present.digest
where present.digest is null or remembered.digest is null

-- name: count_differences
select count(digest), count(outdated_digest) from {differences}

-- name: new_rows
select digest, key, row from {differences} where digest is not null

-- name: repeated_key
select key::varchar from ({keys}) group by key having count(*) > 1 limit 1

-- name: new_keys
select key from ({new_rows})

-- name: all_keys
select {key} as key from {source} as each_row

-- name: outdated
-- Keys are the bulk of the state, so they are read only if some row is outdated.
from ({sent}) where {is_any} and digest in (select outdated_digest from {differences})

-- name: keys_in_doubt
select key::{key_type} as key from read_parquet([{files}])

-- name: no_keys
select null::{key_type} as key limit 0

-- name: note_doubt
copy (
    select key::{stored_key} as key from ({new_rows})
    union all
    select key from {outdated}
) to {path} (format parquet, use_tmp_file false)

-- name: changes
-- The export's rows: inserts, updates and deletes. A key is in doubt if an unfinished export may have sent it. Its row
-- is then sent again, or a deletion if the row is gone.
with outdated_keys as materialized (select key::{key_type} as key from {outdated}),

new_keys as materialized (select key::varchar as text from ({new_rows})),

doubted_rows as materialized ({doubted_rows})

select
    case when {key}::varchar in (select key::varchar from outdated_keys) then 'update' else 'insert' end as _change,
    each_row.*
from ({rows_to_send}) as each_row
union all
select 'update', * from doubted_rows
union all by name
select 'delete' as _change, unnest(key)
from (from outdated_keys union from {in_doubt})
where key::varchar not in (from new_keys union all select {key}::varchar from doubted_rows as each_row)

-- name: kept_rows
select unnest(row) from ({new_rows}) order by key

-- name: doubted_rows
from {source} as each_row
where {key}::varchar in (select key::varchar from {in_doubt} except from new_keys)

-- name: no_rows
select {nulls} limit 0

-- name: write_base
copy (
    select key, digest from ({sent}) anti join {outdated} using (digest)
    union all
    select key::{stored_key}, digest from ({new_rows})
) to {base_file} (format parquet, use_tmp_file false);

copy (from {recent} limit 0) to {recent_file} (format parquet, use_tmp_file false);

-- name: write_recent
copy (
    from {recent} where is_gone or digest not in (select digest from {outdated})
    union all
    select null, digest, true from {outdated}
    union all
    select key::{stored_key}, digest, false from ({new_rows})
) to {recent_file} (format parquet, use_tmp_file false)

-- name: origin_of_a_ledger
-- The stamp, which changes with each update, and the identity, which includes the time of the first update to tell this
-- ledger from any other. A copy in memory may have other settings, so it gets no stamp.
select
    case when current_database() != 'memory' then max((update_id, epoch_us(observed_at)))::varchar end,
    concat(arg_max(git_dir, update_id), ' ', epoch_us(arg_min(observed_at, update_id)))
from raw.updates

-- name: root_commits
select hash from derived.commits where len(parents) = 0 order by hash
