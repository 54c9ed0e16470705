-- The series whose releases may have each fix's bug. `bounds` is the name of a table with rows of staging.bug_bounds.
--
-- These are the series of the packages that the fix changes, and they have `is_own`. If none of those packages had a
-- release before the fix, the code may have been shipped with any other. Then all series are listed, without `is_own`.
--
-- The series at the root normally covers all code that has no tags of its own. It is *overtaken* once only other series
-- get releases. It then no longer counts if it has ended, or if the fix changes a folder with a manifest.
--
-- If one of the fix's files was moved out of another package, that package counts too, up to the commit `left_with`
-- that moved the file.
create macro staging.series_at_risk(bounds) as table
with changes as materialized (
    select distinct hash as fix, unnest([hash, coalesce(traced, hash)]) as hash from query_table(bounds)
),

-- A fix from before a package moved changes none of its present folders, so the releases that list the fix count too.
changed as (
    from staging.changed_series('changes')
    union
    select hash, series from release_commits semi join changes using (hash)
),

tagged as materialized (
    select series, rank from derived.releases join derived.tags using (name) join derived.commits using (hash)
),

spans as materialized (select series, min(rank) as first_rank, max(rank) as last_rank from tagged group by series),

roots as materialized (
    select series, has_ended, min(rank) as overtaken_at
    from derived.series join spans using (series) join (select rank from tagged) on rank > last_rank
    where folder is null
    group by series, has_ended
),

in_packages as (
    select hash
    from (
        select hash, unnest(staging.folders_around(path)) as folder from raw.file_changes semi join changes using (hash)
    )
    semi join (
        select staging.folder(path) as folder from derived.paths where role = 'dependency' and contains(path, '/')
    ) using (folder)
    where exists (from roots)
),

already_released as (
    select
        fix as hash, series, folder,
        (overtaken_at < rank and (roots.has_ended or changes.hash in (from in_packages))) is true as is_overtaken
    from changes
    join changed using (hash)
    join spans using (series)
    join derived.commits using (hash)
    join derived.series using (series)
    left join roots using (series)
    where first_rank < rank
),

-- An overtaken series at the root still counts if another at the root is not overtaken. It may be another edition of
-- the same code, such as a "lite" one.
own as materialized (
    select distinct hash, series
    from already_released
    qualify not is_overtaken or bool_or(not is_overtaken and folder is null) over (partition by hash)
),

-- The changes to source files, each with a key that identifies its file across renames. This is skipped if the
-- repository has no packages for a file to move between.
source_changes as not materialized (
    select hash, rank, old_path, file_key
    from raw.file_changes
    semi join (from derived.paths where role = 'source' and exists (from derived.series_folders)) using (path)
    join derived.commits using (hash)
    join derived.file_stays using (path)
    where rank between first_rank and last_rank
),

fixed_files as materialized (select distinct fix, rank, file_key from source_changes join changes using (hash)),

former_paths as materialized (
    select fix, old_path as path, hash as left_with, moves.rank
    from (from source_changes where old_path is not null) as moves
    join fixed_files using (file_key)
    where moves.rank < fixed_files.rank
),

former as (
    select fix as hash, series, arg_max(left_with, (rank, left_with)) as left_with
    from former_paths
    join staging.series_of('former_paths') using (path)
    group by fix, series
)

select *, true as is_own, null::varchar as left_with from own
union all
select hash, series, true, left_with from former semi join own using (hash) anti join own using (hash, series)
union all
select hash, series, false, null from (select distinct hash from query_table(bounds) anti join own using (hash)), spans;
