-- name: tables
-- The file that a path held from one rank to another, with its path at HEAD if it is still there.
create or replace table derived.file_stays (
    path varchar, first_rank bigint, last_rank bigint, file_key varchar, current_path varchar
);

-- Edits that a branch made to a file after its path had passed to another.
create or replace table derived.late_edits (hash varchar, path varchar, file_key varchar, current_path varchar);

-- name: unsettled_paths
-- A plain edit bears on identity only at a path that was used again, or if a merge has its content.
with changes as (select path, change, blob from raw.file_changes where staging.is_among(hash, $hashes))

select path
from changes
where change != 'modified'
    or path in (select path from derived.file_stays where first_rank > 0)
    or blob in (select blob from raw.merge_changes)
union
select path from raw.merge_changes where staging.is_among(hash, $hashes)

-- name: related_paths
-- A rename joins two file names, and a move within a merge keeps the name. So no file leaves this set of paths.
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
with changes as materialized (
    select hash, rank, landed_by, path, old_path, change, old_blob, blob
    from raw.file_changes
    join derived.commits using (hash)
    join derived.landings using (hash)
    where staging.is_among(path, $paths)
),

merged as materialized (
    select hash, rank, landed_by, path, 'merged' as change, blob
    from raw.merge_changes
    join derived.commits using (hash)
    join derived.landings using (hash)
    where staging.is_among(path, $paths)
),

vacated as (
    select path, rank from changes where blob is null
    union all select old_path, rank from changes where old_path is not null
    union all select path, rank from merged where blob is null
),

reused as (
    select path
    from changes
    join (select path, min(rank) as first_vacated from vacated group by path) using (path)
    where change in ('added', 'renamed') and rank >= first_vacated
)

from changes where change != 'modified' or path in (from reused) or blob in (select blob from merged)
union all by name
from merged where blob is null or blob in (select blob from changes)
order by rank, hash, path

-- name: head_paths
select path from derived.head_files where staging.is_among(path, $paths)

-- name: clear_stays
delete from derived.file_stays where staging.is_among(path, $paths)

-- name: clear_late_edits
delete from derived.late_edits where staging.is_among(path, $paths)
