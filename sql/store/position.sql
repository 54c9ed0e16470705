-- name: read
-- What an outdated commit still lacks is noted anew when it is read.
select
    (select arg_max(git_dir, update_id) from raw.updates),
    (select arg_max(objects_stamp, update_id) from raw.updates),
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

-- name: landmarks
select hash from raw.commits where len(parents) = 0
union
select new_hash from raw.ref_events where new_hash is not null

-- name: clear_layers
delete from raw.layers

-- name: clear_derivations
delete from raw.derivations

-- name: unindexed_refs
select full_name, hash from raw.refs where not is_indexed

-- name: remove_refs
delete from raw.refs where full_name in (select unnest($names))

-- name: add_update
insert into raw.updates by name
select
    coalesce(max(update_id), 0) + 1 as update_id,
    now() as observed_at,
    $git_dir as git_dir,
    $objects_stamp as objects_stamp,
    $added as commits_added,
    $removed as commits_removed
from raw.updates
returning update_id
