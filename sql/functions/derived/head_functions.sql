-- name: tables
create or replace table derived.head_functions (
    path varchar, name varchar, start_line integer, end_line integer, complexity integer
);

-- name: files
select path, blob
from derived.head_files
join derived.paths using (path)
where staging.is_among(path, $paths) and rules.has_own_functions(role)

-- name: clear
delete from derived.head_functions where staging.is_among(path, $paths)
