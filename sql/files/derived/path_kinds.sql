-- name: tables
-- What each of derived.paths is by its name alone, whatever the settings say.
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
