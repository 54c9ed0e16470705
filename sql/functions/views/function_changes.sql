-- function_changes: One row per named function that a non-merge commit changes, on all refs. Overloads and
--     other functions of one name in one file count as one. Generated and vendored files are left out.
-- grain: hash, path, name
-- path: The file's path in that commit.
-- name: The function's name after those of the classes, modules and functions around it, joined with dots.
-- change: What happened to the function: added, modified or deleted.
-- additions: Lines added to it, its decorators and its attributes, less those of named functions inside it.
-- deletions: Lines deleted from it, likewise.
-- start_line: Its first line as the commit leaves it, from 1, decorators and attributes included. Of several of one
--     name, that of the first. NULL if it is deleted.
-- line_count: Its lines then, with blank ones, comments and the functions inside it. Of several, their sum.
-- complexity: Its cyclomatic complexity then: 1, and 1 for each condition, loop, case, handler and logical operator in
--     it, less those of named functions inside it. Of several, their sum.
create view function_changes as
select hash, path, name, change, additions, deletions, function_key, start_line, line_count, complexity
from raw.function_changes
left join staging.function_lineage using (hash, path, name)
semi join derived.commits using (hash)
semi join (from derived.paths where rules.has_own_functions(role)) using (path);
