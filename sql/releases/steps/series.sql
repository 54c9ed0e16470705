-- Each series with the folder of its package at HEAD. The package may have moved since its last release. A series is
-- *living* if it has not ended and HEAD still has a manifest in that folder. If it never had a manifest, HEAD need only
-- have the folder.
create view staging.series as
with moves as (
    select path as manifest, arg_max(staging.folder(current_path), last_rank) as folder
    from derived.file_stays
    where path in (select manifest from derived.series) and path not in (select path from derived.head_files)
    group by path
    having folder not in (select folder from derived.series_folders)  -- Else it has joined another package.
),

-- Any manifest in the folder will do, because one kind may have replaced another, as pyproject.toml does setup.py.
with_manifests as (
    select staging.folder(path) from derived.head_files join derived.paths using (path)
    where role = 'dependency' and contains(path, '/')
),

located as (
    select series, coalesce(moves.folder, series.folder) as folder, manifest, has_ended
    from derived.series
    left join moves using (manifest)
)

select
    series,
    folder,
    not has_ended and case
        when folder is null then true
        when manifest is null then folder in (select unnest(staging.folders_around(path)) from derived.head_files)
        else folder || '/' || staging.file_name(manifest) in (select path from derived.head_files)
            or folder in (from with_manifests)
    end as is_living
from located;

-- The series that ship each of some paths. For each series, the innermost of its folders that contains the path
-- decides. `paths` is the name of a table with a column `path`.
create macro staging.series_of(paths) as table
with at_head as materialized (select series, coalesce(folder, '') as folder from staging.series),

untagged as (
    from derived.needed_folders
    where needed not in (
        select folder from at_head union all select folder from derived.releases where folder is not null
    )
),

folders as (
    from derived.series_folders
    union all select series, folder, true from at_head
    union all select series, needed, true from at_head join untagged using (folder) where folder != ''
)

select path, series
from (
    select path, unnest([''] || staging.folders_around(path)) as folder
    from (select distinct path from query_table(paths))
)
join folders using (folder)
group by path, series
having arg_max(is_own, (len(folder), is_own));

-- The series whose packages each of some commits changes, whether or not the commit is released. A commit that changes
-- no file belongs to the root. `commits` is the name of a table of hashes.
create macro staging.changed_series(commits) as table
with changes as materialized (
    select hash, coalesce(path, '') as path from query_table(commits) left join staging.changed_paths using (hash)
)

select distinct hash, series from changes join staging.series_of('changes') using (path);

-- The pairs of a commit and a series in which no release of the series contains the commit. `pairs` is the name of a
-- table with the columns `hash` and `series`.
create macro staging.unshipped(pairs) as table
with numbered as (
    select hash, series, coalesce(number, -1) as number
    from query_table(pairs)
    left join derived.commit_numbers using (hash)
)

select hash, numbered.series
from numbered
asof left join derived.first_shipped on first_shipped.series = numbered.series and number >= first_number
where last_number is null or last_number < number;
