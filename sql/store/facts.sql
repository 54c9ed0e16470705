-- name: coverage
select layer, hash, version from raw.coverage where hash in (select unnest($hashes))

-- name: cover
-- The hashes are passed as one string, which is several times as fast as a list.
insert into raw.coverage by name
from (select unnest($layers::struct(layer varchar, version integer)[], recursive := true))
cross join (select unnest(string_split(nullif($hashes, ''), ' ')) as hash)

-- name: roots
select hash from raw.commits where len(parents) = 0

-- name: paths
select path from raw.file_changes
union select old_path from raw.file_changes where old_path is not null
union select path from raw.merge_changes

-- name: outdate_layer
update raw.coverage set version = 0 where layer = $layer

-- name: outdate_commits
update raw.coverage set version = 0 where hash in (select unnest($hashes))

-- name: outdate_touching
-- Outdates the commits that change one of the paths. That includes any commit whose changes are unknown or are being
-- read again, since it may change any path.
with touched as (select unnest($paths::varchar[]))

update raw.coverage
set version = 0
where layer = $layer and (
    hash in (
        select hash from raw.file_changes where path in (from touched) or old_path in (from touched)
        union select hash from raw.merge_changes where path in (from touched)
        union select hash from raw.problems where path is null
    )
    or hash not in (select hash from raw.coverage where layer = 'changes')
)

-- name: lacking
-- The commits that could not be read in full because one of these objects was missing.
select distinct hash
from (select hash, unnest(missing_objects) as id from raw.problems)
where id in (select unnest($objects))

-- name: forget_rows
delete from {table} where $hashes::varchar[] is null or hash in (select unnest($hashes::varchar[]))

-- name: forget_layer_rows
delete from {table}
where layer = $layer and ($hashes::varchar[] is null or hash in (select unnest($hashes::varchar[])))
