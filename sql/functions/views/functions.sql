-- functions: One row per named function at HEAD, except in generated and vendored files. Its history is followed
--     through the file's renames, and through a commit that moves it to another file. Functions with the same name in
--     one file, such as overloads, share their history.
-- grain: path, name, start_line
-- name: The function's qualified name, such as Cart.total: the enclosing classes, modules and functions, then its own
--     name, joined with dots.
-- start_line: Its first line, from 1, decorators and attributes included.
-- end_line: Its last line.
-- commit_count: The non-merge commits on HEAD that changed it.
-- fix_count: The fixes among those commits, with copies counted once.
-- author_count: The persons who wrote those commits.
-- last_date: The latest author date of those commits. NULL if there are none.
-- line_count: Its lines, from start_line to end_line.
-- complexity: Its cyclomatic complexity, as in function_changes.
create view functions as
with changes as materialized (from staging.function_lineage),

-- A function that a merge wrote has no row in `changes`, so its key is computed here.
present as (
    select path, name, start_line, end_line, complexity,
        coalesce(function_key, staging.function_key(file_key, name, 0)) as function_key
    from derived.head_functions
    semi join (from derived.paths where rules.has_own_functions(role)) using (path)
    left join (select current_path as path, min(file_key) as file_key from derived.file_stays group by all) using (path)
    left join (select file_key, name, arg_max(function_key, (rank, hash)) as function_key from changes group by all)
        using (file_key, name)
),

histories as (
    select
        function_key,
        count(*) as commit_count,
        count(distinct fix_key) as fix_count,
        count(distinct person) as author_count,
        max(date) as last_date
    from (select distinct function_key, hash from changes)
    join staging.commits using (hash)
    left join staging.fix_keys using (hash)
    group by function_key
)

select
    path,
    name,
    start_line,
    end_line,
    coalesce(commit_count, 0) as commit_count,
    coalesce(fix_count, 0) as fix_count,
    coalesce(author_count, 0) as author_count,
    last_date,
    function_key,
    end_line - start_line + 1 as line_count,
    complexity
from present
left join histories using (function_key);
