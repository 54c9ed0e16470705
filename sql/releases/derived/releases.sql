-- name: tables
-- All tags as they were last seen, so that a change to them is noticed.
create or replace table derived.tags (name varchar, hash varchar);

create or replace table derived.releases (
    name varchar,
    series varchar,
    previous varchar,
    is_prerelease boolean,
    folder varchar,
    line varchar,
    predecessor varchar,  -- The release whose history it adds to.
    version varchar,      -- As an advisory would write it.
    height integer,       -- Its place in its series, from the lowest version.
    is_floating boolean,  -- It only stands for a longer version, as a v1 that moves.
    scheme varchar        -- How its ecosystem orders versions, if that is known.
);

-- Each series as of its highest release. It has ended if others have taken over.
create or replace table derived.series (series varchar, folder varchar, manifest varchar, has_ended boolean);

-- The folders that a series ships or has shipped, and those inside them that it leaves to others. A series at the root
-- has no row for the root itself.
create or replace table derived.series_folders (series varchar, folder varchar, is_own boolean);

-- The commits that a release holds are numbered, parents first. A set of them is then a few runs of numbers, where
-- a row for each would be one for each commit and release. The numbers change whenever a tag does.
create or replace table derived.commit_numbers (hash varchar, number integer);

-- A release's whole history; git's range from its predecessor; the part of that which is its package's; and what
-- no earlier release of its series held.
create or replace table derived.release_histories (series varchar, release varchar, first_number integer, last_number integer);
create or replace table derived.release_ranges (series varchar, release varchar, first_number integer, last_number integer);
create or replace table derived.package_ranges (series varchar, release varchar, first_number integer, last_number integer);
create or replace table derived.first_shipped (series varchar, release varchar, first_number integer, last_number integer);

-- What a release holds and the next lower version of its series does not, with the step 1, and the reverse with -1.
-- So the releases that hold a commit are a few stretches of heights, where a row for each would be hundreds.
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
-- Each folder with the commits that gave it a manifest. If all those are gone again, also the one that took the last.
with changes as (
    select hash, path, change = 'deleted' as is_lost from raw.file_changes where change != 'modified'
    union all
    select hash, old_path, true from raw.file_changes where old_path is not null
),

manifests as (
    select
        path,
        coalesce(list(number) filter (not is_lost), []) as given_by,
        max({'rank': rank, 'number': number, 'is_lost': is_lost}) as last_change
    from changes
    join derived.commit_numbers using (hash)
    join derived.commits using (hash)
    where contains(path, '/') and regexp_matches(path, $manifest_pattern)
    group by path
)

select
    staging.folder(path), flatten(list(given_by)),
    case when bool_and(last_change.is_lost) then max(last_change).number end
from manifests
group by all
