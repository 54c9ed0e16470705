-- Each series with the folder that its package has at HEAD, which it may have moved to since its last release.
-- It is living if it has not ended, and HEAD has a manifest there, or if it never had one, that folder.
create view staging.series as
with moves as (
    select path as manifest, arg_max(staging.folder(current_path), last_rank) as folder
    from derived.file_stays
    where path in (select manifest from derived.series) and path not in (select path from derived.head_files)
    group by path
    having folder not in (select folder from derived.series_folders)  -- It has become part of another package.
),

-- One kind of manifest may have replaced another.
with_manifests as (
    select staging.folder(path) from derived.head_files join derived.paths using (path)
    where role = 'dependency' and contains(path, '/')
),

placed as (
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
from placed;

-- The series whose package each of some commits changes, released or not. `commits` is the name of a table of hashes.
create macro staging.changed_series(commits) as table
with changes as materialized (from staging.changed_paths semi join query_table(commits) using (hash)),

at_head as materialized (select series, folder from staging.series),

around as materialized (
    select path, series, is_own
    from (select path, unnest(staging.folders_around(path)) as folder from (select distinct path from changes))
    join (
        from derived.series_folders union select series, folder, true from at_head where folder is not null
    ) using (folder)
),

roots as (select series from at_head where folder is null)

select hash, series from changes join around using (path) where is_own
union
select hash, series from changes cross join roots anti join around using (path, series)
union
select hash, series from query_table(commits) cross join roots anti join changes using (hash);

-- Those of some commits that no release of a series holds. `pairs` is the name of a table with hash and series.
create macro staging.unshipped(pairs) as table
with numbered as (
    select hash, series, coalesce(number, -1) as number
    from query_table(pairs)
    left join derived.commit_numbers using (hash)
)

select hash, numbered.series
from numbered
asof left join derived.shipments on shipments.series = numbered.series and number >= first_number
where last_number is null or last_number < number;
