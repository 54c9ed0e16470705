-- Tables of the page's data. gitledger/report/page/data.js describes their columns. Times are seconds since 1970.

-- name: has_entities
select exists (from derived.entities)

-- name: entities
with boxes as (
    select entity_key, list(row(text_id, is_checked) order by position) as criteria
    from criteria
    join query_table($texts) using (text)
    group by entity_key
),

ties as materialized (from entity_commits),

links as materialized (from entity_links),

states as materialized (from staging.entity_states),

building as materialized (select entity_key as key, hash from staging.builders('ties', 'links')),

shipped as (
    select key as entity_key, list(release_id order by series, release) as releases
    from staging.first_releases_of_all('building')
    join query_table($releases) on name = release
    group by key
),

work as (
    select
        entity_key,
        list(commit_id order by commit_id) filter (relation = 'built') as built_by,
        list(commit_id order by commit_id) filter (relation = 'mentions' and key is null) as named_by,
        list(commit_id order by commit_id) filter (relation is distinct from 'built' and key is not null)
            as parts_built_by
    from (select key, key as entity_key, hash from building)
    full join ties using (entity_key, hash)
    join query_table($commits) using (hash)
    group by entity_key
),

board as (
    select entity_key, waits_for, is_unblocked, part_count, done_part_count, commit_id as blocked_in
    from staging.board('links', 'states')
    left join query_table($commits) on hash = blocked_in
),

parts as (
    select parent_key as entity_key, list(entity_number order by entity_number) as parts
    from staging.children_by('links')
    join query_table($entities) using (entity_key)
    group by parent_key
),

former as (
    select entity_key, list(distinct id order by id) as former_ids
    from derived.entity_steps
    join query_table($entities) using (entity_key)
    where id != entity_id
    group by entity_key
),

present_states as (
    select entity_number, entered_at as state_since from query_table($state_periods) where left_at is null
),

events as (select entity_number, count(*) as event_count from query_table($events) group by entity_number)

select
    entity_key as key,
    entity_id as id,
    coalesce(former_ids, []) as former_ids,
    entity_type as type,
    title,
    status,
    state,
    path,
    [row(entry.key, entry.value) for entry in map_entries(attributes)] as attributes,
    resolution,
    is_archived,
    is_deleted,
    epoch(coalesce(status_since, state_since, created_at))::bigint as since,
    epoch(started_at)::bigint as started_at,
    epoch(done_at)::bigint as done_at,
    coalesce(criteria, []) as criteria,
    coalesce(waits_for, []) as waits_for,
    coalesce(is_unblocked, false) as is_unblocked,
    blocked_in,
    coalesce(part_count, 0) as part_count,
    coalesce(done_part_count, 0) as done_part_count,
    coalesce(parts, []) as parts,
    coalesce(built_by, []) as built_by,
    coalesce(parts_built_by, []) as parts_built_by,
    coalesce(named_by, []) as named_by,
    coalesce(shipped.releases, []) as releases,
    coalesce(event_count, 0) as event_count
from query_table($entities)
left join boxes using (entity_key)
left join parts using (entity_key)
left join former using (entity_key)
left join work using (entity_key)
left join shipped using (entity_key)
left join board using (entity_key)
left join present_states using (entity_number)
left join events using (entity_number)
order by entity_number

-- name: documents
-- The blob of each entity's file. It is NULL for an entity that is one record among several in a file.
select entity_number, case when place = '' then coalesce(blob, old_blob) end
from query_table($entities)
join derived.entities using (entity_key)
join raw.entity_versions as versions using (hash, place)
where versions.path = entities.path

-- name: texts
select text from query_table($texts) order by text_id

-- name: events
with boxes as (
    select entity_number, position, list(row(text_id, change.action) order by place) as criteria
    from (
        select entity_number, position, unnest(criteria_changes) as change,
            generate_subscripts(criteria_changes, 1) as place
        from query_table($events)
    )
    join query_table($texts) on text = change.text
    group by all
)

select
    entity_number as entity,
    commit_id as commit,
    kind,
    case when kind = 'renamed' then path end as path,
    archives,
    [row(change.field, change.from_value, change.to_value) for change in attribute_changes] as attributes,
    coalesce(criteria, []) as criteria
from query_table($events)
left join boxes using (entity_number, position)
order by commit_id desc, entity_number, position
limit $limit

-- name: links
select distinct
    source.entity_number as entity,
    other.entity_number as target,
    coalesce(target_id, entity_links.target) as target_id,
    rules.relation_wording(relation, false) as outward,
    rules.relation_wording(relation, true) as inward
from entity_links
join query_table($entities) as source using (entity_key)
left join query_table($entities) as other on other.entity_key = target_key
order by all

-- name: stays
select entity_number as entity, status_periods.status, epoch(duration)::bigint as seconds
from status_periods
join query_table($entities) using (entity_key)
where duration is not null
order by all

-- name: state_periods
select
    entity_number as entity, state, commit_id as commit, epoch(entered_at)::bigint as time,
    (epoch(left_at) - epoch(entered_at))::bigint as seconds
from query_table($state_periods)
order by entity_number, left_at is null, entered_at, commit_id

-- name: flow
-- By how much each count of the view entity_flow changes on each day. Archived entities are counted separately.
with moves as (
    select
        entity_type as type,
        case when rules.is_archived(path) then 'archived' else coalesce(state, 'unknown') end as stage,
        unnest([since, until]) as rank,
        unnest([1, -1]) as step
    from staging.line_entities
)

select type, stage, epoch(date_trunc('day', make_timestamp(epoch_us(since))))::bigint as time, sum(step)::bigint as step
from moves
join staging.first_parent_line using (rank)
group by all
having sum(step) != 0
order by time, type, stage
