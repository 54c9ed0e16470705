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
-- A commit that was merged stands for the merge that landed it.
select rank from derived.commits where hash = (select landed_by from derived.landings where hash = $hash)

-- name: now
select
    entity_key, entity_id, entity_type, title, status, state, path, is_archived, criteria_count, checked_count,
    status_since,
    coalesce(unfinished, []) as waits_for,
    coalesce(state = 'blocked' and unfinished = [], false) as is_unblocked
from entities
left join staging.blockers('entity_links', 'entities') using (entity_key)
where staging.is_among(lower(entity_type), $types) and staging.has_values(attributes, state, $fields, $values)
order by staging.board_order(state, is_archived, entity_type, entity_id), entity_key

-- name: then
with entities_then as materialized (from staging.entities_at_rank($rank::bigint)),

parts_then as (from staging.line_parts where since <= $rank::bigint and ($rank::bigint < until or until is null)),

links_then as materialized (from staging.links_of('parts_then'))

select
    entities_then.* exclude (attributes),
    rules.is_archived(path) as is_archived,
    coalesce(unfinished, []) as waits_for,
    coalesce(state = 'blocked' and unfinished = [], false) as is_unblocked
from entities_then
left join staging.blockers('links_then', 'entities_then') using (entity_key)
where staging.is_among(lower(entity_type), $types) and staging.has_values(attributes, state, $fields, $values)
order by staging.board_order(state, is_archived, entity_type, entity_id), entity_key
