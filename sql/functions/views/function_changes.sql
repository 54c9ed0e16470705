-- function_changes: One row per named function that a non-merge commit changes, on all refs. Overloads and
--     other functions of one name in one file count as one. Generated and vendored files are left out.
-- grain: hash, path, name
-- path: The file's path in that commit.
-- name: The function's name after those of the classes, modules and functions around it, joined with dots.
-- change: What happened to the function: added, modified or deleted.
-- additions: Lines added to it, its decorators and its attributes, less those of named functions inside it.
-- deletions: Lines deleted from it, likewise.
create view function_changes as
select hash, path, name, change, additions, deletions, function_key
from raw.function_changes
left join staging.function_lineage using (hash, path, name)
semi join derived.commits using (hash)
semi join (from derived.paths where rules.has_own_functions(role)) using (path);
