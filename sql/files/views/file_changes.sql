-- file_changes: One row per file in a non-merge commit, on all refs, as git log --raw --numstat -M has it with
--     default settings. .gitattributes is ignored, so a text file marked binary or -diff still has its line counts.
-- grain: hash, path
-- old_path: The path before a rename. NULL for other changes.
-- hunk_count: The number of its rows in hunks. NULL if a blob is missing.
-- is_binary: Whether git considers the old or the new content binary. NULL if a blob is missing.
-- is_submodule: Whether either side is a submodule.
-- old_blob: The id of the file's content before the change. NULL if the file is added. For a submodule, its commit.
-- blob: The id of the file's content after the change. NULL if the file is deleted.
-- old_line_count: The number of lines before the change. A last line counts even if it has no newline. NULL if the file
--     is added, if is_binary or is_submodule is true, or if a blob is missing.
-- line_count: The number of lines after the change, counted like old_line_count. NULL if the file is deleted.
create view file_changes as
-- Grouping removes duplicate rows. It also lets DuckDB skip the join in a query that selects no line counts.
with counts as (select blob, any_value(line_count) as lines_before from derived.line_counts group by blob)

select
    hash, path, old_path, change, additions, deletions, hunk_count, is_binary, is_submodule, role,
    old_blob,
    own.blob,
    case when additions is not null and not is_submodule then lines_before end as old_line_count,
    case when own.blob is not null and not is_submodule
        then case when old_blob is null then 0 else lines_before end + additions - deletions
    end as line_count
from raw.file_changes as own
semi join derived.commits using (hash)
join derived.paths using (path)
left join counts on counts.blob = old_blob;
