-- name: tables
-- What the name of each path in derived.paths says about it. Unlike its role, this does not depend on the settings.
create or replace table derived.path_kinds (
    path varchar,
    is_code boolean,
    is_indented boolean,  -- In its language, indentation is syntax.
    is_hidden boolean     -- Its name, or that of a folder around it, starts with a dot.
);

-- name: unknown
select path from derived.paths anti join derived.path_kinds using (path)

-- name: erase_unreachable
delete from derived.path_kinds where path not in (select path from derived.paths)
