-- name: tables
-- All tags as they were last seen, so that a change to them is noticed.
create or replace table derived.tags (name varchar, hash varchar);

-- The tags that are releases. The view `releases` describes the first six columns.
create or replace table derived.releases (
    name varchar,
    series varchar,
    previous varchar,
    is_prerelease boolean,
    folder varchar,
    line varchar,
    predecessor varchar,  -- The release that its changes are counted from.
    version varchar,      -- As an advisory would write it.
    height integer,       -- Its position in its series, from 0 for the lowest version.
    is_floating boolean,  -- It is only an alias of a longer version, like a v1 that is moved to each v1.x.y.
    scheme varchar        -- How its ecosystem orders versions, if that is known.
);

-- Each series, with the folder and manifest of its highest release. It has ended if other series have replaced it.
create or replace table derived.series (series varchar, folder varchar, manifest varchar, has_ended boolean);

-- The folders that a series ships or has shipped (`is_own`), and the nested packages that it leaves out. A series at
-- the root has no row for the root itself.
create or replace table derived.series_folders (series varchar, folder varchar, is_own boolean);

-- A number for each commit that is in some release, parents first. The tables below store sets of commits as runs of
-- these numbers, from first_number to last_number inclusive, which avoids a row for each commit and release.
-- gitledger/topics/releases/runs.py has an example. The numbers change whenever a tag does.
create or replace table derived.commit_numbers (hash varchar, number integer);

-- Each release's whole history: its tagged commit and all the ancestors of that.
create or replace table derived.release_histories (
    series varchar, release varchar, first_number integer, last_number integer
);

-- The commits in each release's history that are not in its predecessor's: git's range `predecessor..release`.
create or replace table derived.release_ranges (
    series varchar, release varchar, first_number integer, last_number integer
);

-- The commits of that range which change a file that the release ships. Without packages, this is the whole range.
create or replace table derived.package_ranges (
    series varchar, release varchar, first_number integer, last_number integer
);

-- The commits that each release was the first of its series to contain, by date. Pre-releases count.
create or replace table derived.first_shipped (
    series varchar, release varchar, first_number integer, last_number integer
);

-- How each release's history differs from that of the next lower version in its series. `step` is 1 for the commits
-- that it gains, and -1 for those that it loses. A running sum over the heights then tells which releases contain a
-- commit, from a few rows rather than one for each of hundreds of releases.
create or replace table derived.history_steps (
    series varchar, height integer, step integer, first_number integer, last_number integer
);

-- name: have_tags_moved
from staging.differ_from_tags('derived.tags')

-- name: clear
delete from {table}

-- name: follow_tags
insert into derived.tags from staging.tags

-- name: globs
select pattern from derived.release_globs

-- name: aliases
select prefix, series from derived.series_aliases

-- name: chosen_folders
select series, folder from derived.package_settings

-- name: tags
select
    name, hash, coalesce(commit_time, 0) as time, rank, manifest, nullif(package, '') as package,
    coalesce(is_private, false) as is_private, coalesce(needs, []) as needs
from derived.tags
join derived.commits using (hash)
join raw.commits using (hash)
left join derived.tagged_manifests using (name)
order by rank, name

-- name: parents
select hash, parents from derived.commits

-- name: first_changes
-- The time of the first released commit in each folder.
select folder, min(time)
from (
    select unnest(staging.folders_around(path)) as folder, time
    from (
        select path, min(coalesce(commit_time, 0)) as time
        from raw.file_changes semi join derived.commit_numbers using (hash) join raw.commits using (hash)
        group by path
    )
)
group by folder

-- name: changed_packages
-- Each released commit that changes one of $folders, with the lists of those folders that contain its changed files.
with paths as (select distinct path from staging.changed_paths),

around as (
    select path, list(folder order by len(folder)) as folders
    from (select path, unnest(staging.folders_around(path)) as folder from paths)
    where staging.is_among(folder, $folders)
    group by path
)

select number, list(distinct coalesce(folders, []))
from staging.changed_paths
join derived.commit_numbers using (hash)
left join around using (path)
group by number
having count(folders) > 0
order by number

-- name: declared_folders
-- Each folder with the commits that added a manifest to it, and if it has none left, the commit that deleted the last.
with changes as (
    select hash, path, change = 'deleted' as is_deleted from raw.file_changes where change != 'modified'
    union all
    select hash, old_path, true from raw.file_changes where old_path is not null
),

manifests as (
    select
        path,
        coalesce(list(number) filter (not is_deleted), []) as added_in,
        max({'rank': rank, 'number': number, 'is_deleted': is_deleted}) as last_change
    from changes
    join derived.commit_numbers using (hash)
    join derived.commits using (hash)
    where contains(path, '/') and regexp_matches(path, $manifest_pattern)
    group by path
)

select
    staging.folder(path), flatten(list(added_in)),
    case when bool_and(last_change.is_deleted) then max(last_change).number end
from manifests
group by all
