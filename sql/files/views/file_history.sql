-- file_history: One row per change to a file in a non-merge commit on HEAD, followed through renames. A
--     new file at an old path is another file. A move within a merge is followed if it keeps the file's
--     name and content.
-- grain: hash, path
-- current_path: The file's path at HEAD. NULL if it is gone.
-- path: The file's path in that commit.
create view file_history as
select current_path, hash, date, author, path, change, additions, deletions, file_key
from staging.file_lineage
join staging.commits using (hash);
