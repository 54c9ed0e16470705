-- merge_changes: One row per file in which a merge differs from every parent, on all refs. Files that git
--     merged cleanly are included.
-- grain: hash, path
create view merge_changes as
select hash, path, role
from raw.merge_changes
semi join derived.commits using (hash)
join derived.paths using (path);
