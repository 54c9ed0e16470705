-- name: read
-- The missing objects of outdated commits are left out, because they are recorded anew when those are read again.
select
    arg_max((update_id, objects_stamp, trunk, ref_patterns), update_id),
    arg_max(git_dir, update_id),
    max(last_event_id),
    (select list([full_name, hash]) from raw.refs where is_indexed),
    (select list((name, version, inputs, is_whole)) from raw.layers),
    (select list((name, inputs)) from raw.derivations),
    (
        select list_sort(list(distinct id))
        from (
            select unnest(missing_objects) as id
            from raw.problems
            anti join (from raw.coverage where version = 0) using (layer, hash)
        )
    )
from raw.updates

-- name: landmarks
-- The root commits and the tips that refs have had. A repository that has none of them is not this ledger's.
select hash from raw.commits where len(parents) = 0
union
select new_hash from raw.ref_events where new_hash is not null

-- name: clear_layers
delete from raw.layers

-- name: clear_derivations
delete from raw.derivations

-- name: clear_refs
delete from raw.refs

-- name: unindexed_refs
select full_name, hash from raw.refs where not is_indexed

-- name: remove_refs
delete from raw.refs where full_name in (select unnest($names))

-- name: add_update
insert into raw.updates by name
select
    $update_id as update_id,
    now() as observed_at,
    $git_dir as git_dir,
    $objects_stamp as objects_stamp,
    $added as commits_added,
    $removed as commits_removed,
    $trunk::varchar as trunk,
    $ref_patterns::varchar[] as ref_patterns,
    $last_event_id as last_event_id,
    $has_erased_text as has_erased_text
