-- function_changes: One row per named function that a non-merge commit changes, on all refs. Overloads and
--     other functions of one name in one file count as one. Generated and vendored files are left out.
-- grain: hash, path, name
-- path: The file's path in that commit.
-- name: The function's qualified name, such as Cart.total: the enclosing classes, modules and functions, then its own
--     name, joined with dots.
-- change: What happened to the function: added, modified or deleted.
-- additions: Lines added to the function, its decorators and its attributes. Lines of nested named functions do not
--     count.
-- deletions: Lines deleted from the function, counted like additions.
-- start_line: The function's first line after the commit, from 1, decorators and attributes included. For overloads,
--     that of the first one. NULL if the function is deleted.
-- line_count: Its length after the commit, including blank lines, comments and nested functions. For overloads, the
--     sum.
-- complexity: Its cyclomatic complexity after the commit: 1, plus 1 for each condition, loop, case, exception handler
--     and logical operator that is not in a nested named function. For overloads, the sum.
create view function_changes as
select hash, path, name, change, additions, deletions, function_key, start_line, line_count, complexity
from raw.function_changes
left join staging.function_lineage using (hash, path, name)
semi join derived.commits using (hash)
semi join (from derived.paths where rules.has_own_functions(role)) using (path);
