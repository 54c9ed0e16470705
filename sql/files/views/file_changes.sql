-- file_changes: One row per file in a non-merge commit, on all refs, as git log --raw --numstat -M has it with
--     default settings. .gitattributes is ignored, so a text file marked binary or -diff still has its line counts.
-- grain: hash, path
-- old_path: The path before a rename. NULL for other changes.
-- hunk_count: Its rows in hunks. NULL if a blob is missing.
-- is_binary: Whether git takes either side for binary by its content. NULL if a blob is missing.
-- is_submodule: Whether either side is a submodule.
create view file_changes as
select hash, path, old_path, change, additions, deletions, hunk_count, is_binary, is_submodule, role
from raw.file_changes
semi join derived.commits using (hash)
join derived.paths using (path);
