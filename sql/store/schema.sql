-- name: format_version
select max(version) from raw.formats

-- name: forget_definitions
delete from raw.derivations where name = 'views'

-- name: drop_statements
select format('drop view "{}"', view_name)
from duckdb_views()
where database_name = current_database() and schema_name = 'main' and not internal
union all
select distinct format('drop macro table "{}"', function_name)
from duckdb_functions()
where database_name = current_database() and schema_name = 'main' and function_type = 'table_macro'
union all
select format('drop schema if exists {} cascade', unnest(['staging', 'rules']))

-- name: create_schemas
create schema rules;    -- The judgements, as named macros.
create schema staging;  -- Steps that several views share.

-- name: columns
select
    case schema_name when 'main' then table_name else schema_name || '.' || table_name end,
    list([column_name, data_type] order by column_index)
from duckdb_columns()
where database_name = current_database() and not internal
group by all

-- name: reshape
insert into {table}_reshaped by name select {columns} from {table};
drop table {table};

-- name: adopt_reshaped
alter table {table}_reshaped rename to {name}

-- name: drop_table
drop table {table}

-- name: close_view
-- Makes every query of a view fail. The error in the condition catches count(*), which reads no column. The errors in
-- the columns catch a query that the optimizer finds to have no rows.
create or replace view {view} as select {columns} where error('{message}')

-- name: stamp
select staging.stamp(), staging.entity_stamp(), staging.public_macros()

-- name: views
select view_name as "view", comment as description
from duckdb_views()
where database_name = current_database() and schema_name = 'main' and not internal
order by view_name

-- name: view_columns
select
    column_name as "column",
    replace(data_type, 'TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ') as type,
    comment as description
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and table_name = $view
order by column_index

-- name: tables_in_a_query
-- The tables and views that a query reads, without its own CTEs. The query is only parsed. A DESCRIBE reads nothing.
with parsed as (select lower(json_serialize_sql($query::varchar)) as tree)

select unnest(regexp_extract_all(tree, '"table_name":"(\w+)"', 1))
from parsed
where not contains(tree, '"show_type":"describe"')
except
select unnest(regexp_extract_all(tree, '"key":"(\w+)"', 1)) from parsed
