-- name: tables
-- A stay is the range of ranks in which one file was at one path. `current_path` is that file's path at HEAD, or NULL
-- if it is gone. gitledger/topics/files/identity.py explains stays and late edits, with an example.
create or replace table derived.file_stays (
    path varchar, first_rank bigint, last_rank bigint, file_key varchar, current_path varchar
);

-- Edits that a branch made to a file after another file had taken over its path. They override the stays.
create or replace table derived.late_edits (hash varchar, path varchar, file_key varchar, current_path varchar);

-- name: unsettled_paths
-- The paths at which some commits can affect the identity of files. A plain modification can do so only if its path has
-- been reused, or if a merge has the same blob.
with changes as (select path, change, blob from raw.file_changes where staging.is_among(hash, $hashes))

select path
from changes
where change != 'modified'
    or path in (select path from derived.file_stays where first_rank > 0)
    or blob in (select blob from raw.merge_changes)
union
select path from raw.merge_changes where staging.is_among(hash, $hashes)

-- name: related_paths
-- All paths that may have held the same files as the given ones. A rename connects two base names, and a move within a
-- merge keeps the base name. So it is enough to follow base names through the renames.
with recursive renames as materialized (
    select distinct staging.file_name(path) as name, staging.file_name(old_path) as old_name
    from raw.file_changes
    where old_path is not null
),

related(name) as (
    select staging.file_name(unnest($paths::varchar[]))
    union
    select unnest([name, old_name]) from renames where name in (from related) or old_name in (from related)
)

select path
from (select path from derived.paths union select path from derived.file_stays)
where staging.file_name(path) in (from related)

-- name: events
-- The input of `identify_files`. Most changes are plain modifications that cannot affect identity, so the relevant ones
-- are selected before the joins.
with landed as not materialized (
    select hash, rank, landed_by from derived.commits join derived.landings using (hash)
),

changes as not materialized (
    select hash, path, old_path, change, old_blob, blob from raw.file_changes where staging.is_among(path, $paths)
),

structural as materialized (
    from (from changes where change != 'modified') join landed using (hash)
),

merged as materialized (
    from (select hash, path, 'merged' as change, blob from raw.merge_changes where staging.is_among(path, $paths))
    join landed using (hash)
),

vacated as (
    select path, rank from structural where blob is null
    union all select old_path, rank from structural where old_path is not null
    union all select path, rank from merged where blob is null
),

reused as (
    select path
    from structural
    join (select path, min(rank) as first_vacated from vacated group by path) using (path)
    where change in ('added', 'renamed') and rank >= first_vacated
),

relevant as materialized (
    from structural
    union all by name
    from (from changes where change = 'modified' and (path in (from reused) or blob in (select blob from merged)))
    join landed using (hash)
)

select hash, rank, landed_by, path, old_path, change, old_blob, blob
from (from relevant union all by name from merged where blob is null or blob in (select blob from relevant))
order by rank, hash, path

-- name: head_paths
select path from derived.head_files where staging.is_among(path, $paths)

-- name: clear_stays
delete from derived.file_stays where staging.is_among(path, $paths)

-- name: clear_late_edits
delete from derived.late_edits where staging.is_among(path, $paths)
