-- name: now
select now()

-- name: commits
select hash, hash in (select hash from derived.landings) from derived.commits order by rank, hash

-- name: parents
select hash, parents from raw.commits where hash in (select unnest($hashes::varchar[]))

-- name: subjects
select hash, subject from raw.commits where hash in (select unnest($hashes::varchar[]))

-- name: fixes
select hash, is_security from staging.verdicts where category = 'fix' and hash in (select unnest($hashes::varchar[]))

-- name: releases
select 'refs/tags/' || name, name
from derived.releases
where 'refs/tags/' || name in (select unnest($refs::varchar[]))

-- name: has_entities
select exists (from derived.entities) or exists (from raw.entity_states)

-- name: renewed_states
-- The entities whose rows in raw.entity_states are out of date, and those in $others, each with its current row. An
-- entity that is gone has NULLs.
with present as (
    select entity_key, entity_id, entity_type, state, paths
    from staging.entity_states
    join (select entity_key, list_sort(list(path)) as paths from derived.entity_steps where is_latest group by all)
        using (entity_key)
    where state is not null
)

select entity_key, present.entity_id, present.entity_type, present.state, present.paths
from present
full join raw.entity_states as stored using (entity_key)
where (present.entity_id, present.entity_type, present.state, present.paths)
        is distinct from (stored.entity_id, stored.entity_type, stored.state, stored.paths)
    or entity_key in (select unnest($others::varchar[]))

-- name: take_old_states
delete from raw.entity_states where entity_key in (select entity_key from query_table($renewed)) returning *

-- name: store_new_states
insert into raw.entity_states from query_table($renewed) where state is not null returning *

-- name: paths_of_entities
select distinct unnest([path, old_path]) from raw.entity_versions where hash in (select unnest($hashes::varchar[]))

-- name: state_setters
-- For each entity, the last of the given commits that changed its state.
select entity_key, arg_max(hash, (landing_rank, rank))
from staging.state_entries
where hash in (select unnest($hashes::varchar[]))
group by entity_key
