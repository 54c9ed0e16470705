-- The changes to source and test files in all stored commits, including those that are no longer reachable.
create view staging.code_changes as
select hash, path
from raw.file_changes
join derived.paths using (path)
where role in ('source', 'test');

create view staging.code_folders as
select distinct hash, folder
from staging.code_changes
join (select path, staging.folder(path) as folder from derived.paths) using (path)
where folder is not null;
