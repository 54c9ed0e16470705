-- name: find
-- The entities with an id, a path or a key. Entities that have it now win over entities that only had it earlier. With
-- $in_records, the path of a file of records finds every record in that file.
with found as (
    select entity_key, bool_or(is_latest and is_at_path) as is_there_now
    from (
        select *, ($path::varchar in (path, folder) and (place = '' or $in_records)) is true as is_at_path
        from derived.entity_steps
    )
    where is_at_path or lower(id) = lower($name) or entity_key = $name
    group by entity_key
)

select entity_key, entity_id
from derived.entities
join found using (entity_key)
qualify 1 = rank() over (order by is_at_head and (lower(entity_id) = lower($name) or is_there_now) desc)
order by is_at_head desc, rules.is_archived(path), path

-- name: find_by_short_name
select entity_key, entity_id from staging.nearest_names where name = $plain_id order by entity_id

-- name: find_by_other_file
select distinct entity_key from staging.folder_files where path = $name

-- name: faults
select path, detail from staging.entity_faults order by path

-- name: about_path
select
    role,
    path in (select path from derived.head_files)
        or path in (select path from raw.file_changes semi join derived.landings using (hash)) as is_on_head,
    path in (select path from raw.entity_versions) as was_read,
    (select any_value(detail) from staging.entity_faults where path = $path) as fault
from derived.paths
where path = $path

-- name: links
from staging.links_around($key, 'entity_links')

-- name: landings
select hash, landed_by from derived.landings where hash in (select unnest($hashes::varchar[])) and hash != landed_by

-- name: ids
select distinct entity_id from derived.entities order by all

-- name: summaries
select entity_key, entity_id, entity_type, title, status, path, is_at_head
from staging.entities
where entity_key in (select unnest($keys))
order by is_at_head desc, path

-- name: events
select
    timeline.*,
    staging.message(commits) as message
from entity_timeline as timeline
join raw.commits using (hash)
join staging.commits_in_window($since, $until, $hashes, $author) using (hash)
where staging.is_among(entity_key, $keys)
    and staging.is_among(lower(entity_type), $types)
    and (archives or not list_contains($without::varchar[], kind))
    and ($status::varchar is null or lower($status::varchar) in [
        lower(change.to_value) for change in attribute_changes if change.field = 'status'
    ])
    and ($positions::varchar[] is null or entity_key || ':' || position in (select unnest($positions::varchar[])))
order by rank desc, hash desc, entity_id desc, entity_key, position desc
limit $limit

-- name: entering_state
-- The events by which entities entered a state, each as "entity_key:position". If the commit has several events for the
-- entity, the likeliest cause is chosen: creation or a new status, then archiving, then a ticked box.
select entity_key || ':' || arg_max(position, (
    kind = 'created' or 'status' in [change.field for change in attribute_changes],
    archives,
    kind = 'criteria',
    -position
))
from staging.entity_timeline
semi join (from staging.state_periods where state = $state) using (entity_key, hash)
group by entity_key, hash

-- name: naming_commits
select hash, date, author, subject
from staging.commits
semi join derived.landings using (hash)
semi join (from staging.entity_mentions where entity_key = $key) using (hash)
order by rank desc, hash desc

-- name: types
select distinct lower(entity_type) from staging.entities order by all

-- name: fields
select distinct lower(unnest(map_keys(attributes))) from staging.entity_parts
union
select unnest(['state', 'status'])
order by all

-- name: rank_at_time
select staging.rank_at($moment)

-- name: rank_of_commit
-- A commit from a merged branch is given the rank of the merge that landed it.
select rank from derived.commits where hash = (select landed_by from derived.landings where hash = $hash)

-- name: progress
with links as (from entity_links), states as materialized (from staging.entity_states)

select entity_id, title, coalesce(part_count, 0), coalesce(done_part_count, 0)
from states
left join staging.progress('links', 'states') using (entity_key)
where entity_key in (select unnest($keys::varchar[]))
order by entity_id, entity_key

-- name: is_a_milestones_name
select exists (from staging.entity_parts where staging.has_values(attributes, null, ['milestone'], [$name]))

-- name: board_now
with links as materialized (from entity_links), states as materialized (from staging.entity_states)

select * exclude (attributes)
from staging.board('links', 'states')
where staging.is_among(lower(entity_type), $types)
    and staging.has_values(attributes, state, $fields, $values)
    and staging.is_part_of(entity_key, $parent_keys, 'links')
order by staging.board_order(state, is_archived, entity_type, entity_id), entity_key

-- name: board_then
with entities_then as materialized (from staging.entities_at_rank($rank::bigint)),

parts_then as (from staging.line_parts where since <= $rank::bigint and ($rank::bigint < until or until is null)),

links_then as materialized (from staging.links_of('parts_then'))

select
    entities_then.* exclude (attributes),
    rules.is_archived(path) as is_archived,
    coalesce(unfinished, []) as waits_for,
    coalesce(state = 'blocked' and unfinished = [], false) as is_unblocked,
    coalesce(part_count, 0) as part_count,
    coalesce(done_part_count, 0) as done_part_count
from entities_then
left join staging.blockers('links_then', 'entities_then') using (entity_key)
left join staging.progress('links_then', 'entities_then') using (entity_key)
where staging.is_among(lower(entity_type), $types)
    and staging.has_values(attributes, state, $fields, $values)
    and staging.is_part_of(entity_key, $parent_keys, 'links_then')
order by staging.board_order(state, is_archived, entity_type, entity_id), entity_key

-- name: exist
select exists (from derived.entities)
