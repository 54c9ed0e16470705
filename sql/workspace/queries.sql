-- name: schema
select
    view_name as name,
    views.comment as description,
    list(
        {
            'column': column_name,
            'type': replace(data_type, 'TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ'),
            'description': columns.comment
        }
        order by column_index
    ) as columns
from duckdb_views() as views
join duckdb_columns() as columns on table_oid = view_oid
where views.database_name = current_database() and views.schema_name = 'main' and not views.internal
group by all
order by name

-- name: commit_count
select count(*) from derived.commits

-- name: people
select name, email, person from derived.persons where person is not null order by all

-- name: agents
select distinct person from derived.persons where is_bot and not is_routine order by all

-- name: set_renames
set variable renames = $renames::map(varchar, varchar)

-- name: write_view
-- Most of a small repository's time goes into planning its views, and one statement plans only once.
copy (select {columns} from {view}) to $path (format parquet, row_group_size 16384, use_tmp_file false)

-- name: column
"{column}"

-- name: renamed
coalesce(getvariable('renames')["{column}"], "{column}") as "{column}"

-- name: seconds
-- Spark and polars cannot read an INTERVAL, so the files hold its seconds.
epoch("{column}") as "{column}"

-- name: interval
make_timestamp(("{column}" * 1e6)::bigint) - make_timestamp(0) as "{column}"

-- name: unopened_view
-- A placeholder: a view of a table that is dropped at once. DuckDB lists the view with its columns, but a query of it
-- fails before anything has run. DataSetReader catches that error, opens the real view, and tries again.
create table unopened_{view} as select {columns};
create view {view} as from unopened_{view};
drop table unopened_{view};

-- name: open_view
create or replace view {view} as
select {columns} from read_parquet({files}, hive_partitioning = true, hive_types = {{'repo': varchar}})

-- name: open_old_view
-- For files that an earlier release may have written: a column that they lack is NULL. This is slower than open_view,
-- because DuckDB must first look into every file.
create or replace view {view} as
select {columns}
from (
    from read_parquet({files}, hive_partitioning = true, hive_types = {{'repo': varchar}}, union_by_name = true)
    union all by name
    select {nulls} where false
)

-- name: empty_view
create or replace view {view} as select {columns} where false

-- name: closed_view
create or replace view {view} as select {columns} where {error}

-- name: fixes
from fixes
where confidence >= $confidence
    and (on_head or not $head_only)
    and (is_security or not $security)
    and staging.is_in_window(fixes, $since, $until, $author)
order by date desc, repo, hash
limit $limit
