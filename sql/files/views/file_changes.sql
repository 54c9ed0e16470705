-- file_changes: One row per file in a non-merge commit, on all refs, as git log --raw --numstat -M has it with
--     default settings. .gitattributes is ignored, so a text file marked binary or -diff still has its line counts.
-- grain: hash, path
-- old_path: The path before a rename. NULL for other changes.
-- hunk_count: Its rows in hunks. NULL if a blob is missing.
-- is_binary: Whether git takes either side for binary by its content. NULL if a blob is missing.
-- is_submodule: Whether either side is a submodule.
-- old_blob: The id of the file's content before. NULL if it is added. That of a submodule is its commit.
-- blob: The id of its content after. NULL if it is deleted.
-- old_line_count: Its lines before. A last line counts without its newline. NULL if it is added, if is_binary or
--     is_submodule is true, or if a blob is missing.
-- line_count: Its lines after, likewise. NULL if it is deleted.
create view file_changes as
-- With one row for each blob, DuckDB also spares the join in a query that wants no counts.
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
