create view staging.tags as
select full_name[11:] as name, hash from raw.refs where is_indexed and starts_with(full_name, 'refs/tags/');

-- Whether any tag was added, moved or deleted. `seen` is the name of a table with the tags as they were before.
create macro staging.differ_from_tags(seen) as table
select count(*) > 0
from staging.tags
full join query_table(seen) as old using (name)
where tags.hash is distinct from old.hash;

-- The paths that each commit changes. A rename changes both its old and its new path. A merge changes the files in
-- which it differs from every parent.
create view staging.changed_paths as
select hash, path from raw.file_changes
union all select hash, old_path from raw.file_changes where old_path is not null
union all select hash, path from raw.merge_changes;
