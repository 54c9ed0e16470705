-- name: tables
-- The documents and records in which a merge differs from its first parent. One that went has no blob.
-- A merge's rows stay when it leaves the line.
create or replace table derived.merged_entities (hash varchar, path varchar, place varchar, blob varchar);

-- name: merges
-- Those from before the first entity can have done nothing to one.
select hash, parents[1]
from derived.commits
semi join (from derived.landings where merged_by is null) using (hash)
where len(parents) > 1
    and staging.is_among(hash, $hashes)
    and rank >= (select min(rank) from derived.commits semi join raw.entity_versions using (hash))
order by rank desc

-- name: paths
select distinct path from raw.entity_versions

-- name: forget
delete from derived.merged_entities where hash in (select unnest($hashes))

-- name: erase_unreachable
delete from derived.merged_entities where hash not in (select hash from derived.commits)
