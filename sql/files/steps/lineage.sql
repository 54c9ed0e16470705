create macro staging.folder(path) as nullif(regexp_replace(path, '/?[^/]*$', ''), '');

-- For `a/b/c.py`, the list [a, a/b].
create macro staging.folders_around(path) as [
    array_to_string(string_split(path, '/')[:depth], '/') for depth in range(1, len(string_split(path, '/')))
];
create macro staging.file_name(path) as string_split(path, '/')[-1];

-- Each file change of some commits, with the key and the current path of the changed file. `commits` is the name of a
-- table with the column hash. A path has no row in derived.file_stays if HEAD's history shows only modifications of it
-- and HEAD does not have it. Its key is then made from the path alone.
create macro staging.lineage(commits) as table
select
    coalesce(late.file_key, stays.file_key, left(sha256(':' || changes.path), 16)) as file_key,
    case when late.file_key is null then stays.current_path else late.current_path end as current_path,
    changes.hash, rank, changes.path, change, additions, deletions
from raw.file_changes as changes
join derived.commits using (hash)
semi join query_table(commits) using (hash)
left join derived.file_stays as stays on stays.path = changes.path and rank between first_rank and last_rank
left join derived.late_edits as late on late.hash = changes.hash and late.path = changes.path;

create view staging.file_lineage as from staging.lineage('derived.landings');

-- The file that was at a path in a commit. For a commit that HEAD does not reach, it is the file that HEAD's history
-- has at that path nearest in time.
create macro staging.file_in(commit_hash, place) as table
select file_key, current_path
from derived.file_stays
join derived.commits on hash = commit_hash
where path = place
order by greatest(first_rank - rank, rank - last_rank, 0), first_rank desc
limit 1;

create macro staging.is_below(path, place) as place = '' or starts_with(path || '/', place || '/');
create macro staging.matches(path, place, is_glob) as
    case when is_glob then path glob place else staging.is_below(path, place) end;

-- The changes in HEAD's history to the files that match `place` (a file, folder or glob), including those made under
-- earlier names. If no file at HEAD matches, the changes to the files that once did.
create macro staging.changes_below(place, is_glob) as table
with is_present as (select exists (from derived.head_files where staging.matches(path, place, is_glob)) as is_present)

select hash, path, current_path
from staging.file_lineage
where file_key in (
    select file_key
    from derived.file_stays, is_present
    where staging.matches(case when is_present then current_path else path end, place, is_glob)
);

-- Like the macro above, but on all refs. On another branch, a file may still have one of its earlier names.
create macro staging.changes_at(place, is_glob) as table
with landed as materialized (from staging.changes_below(place, is_glob) where place is not null)

select hash, path from landed
union
select hash, path
from raw.file_changes
where staging.matches(path, place, is_glob)
    or path in (select path from landed) and hash not in (select hash from derived.landings);
