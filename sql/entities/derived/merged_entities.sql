-- name: tables
-- The documents and records in which a merge differs from its first parent. The blob is NULL if the merge deleted the
-- document or record. A merge's rows are kept when it leaves HEAD's first-parent line.
create or replace table derived.merged_entities (hash varchar, path varchar, place varchar, blob varchar);

-- name: has_versions
select exists (from raw.entity_versions)

-- name: merges
-- The merges on HEAD's first-parent line. Merges older than the first entity cannot have changed any, and are skipped.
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
