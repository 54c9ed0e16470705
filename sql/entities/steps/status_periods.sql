-- A folder is sometimes moved in two commits. So a deleted entity keeps its status if it returns at another path
-- within this time.
create macro rules.seconds_to_finish_a_move() as 7 * 86400;

-- The rows of the view status_periods, without their states.
create view staging.status_periods as
with own_events as (
    select
        entity_key, position, hash, date, author, kind, path,
        nullif(list_filter(attribute_changes, lambda change: change.field = 'status')[1].to_value, '') as status
    from staging.entity_timeline
    where kind = 'deleted' or 'status' in list_transform(attribute_changes, lambda change: change.field)
),

-- The events that set a status or delete the entity, except for a deletion that is the first half of a move.
status_changes as (
    from own_events
    window by_position as (partition by entity_key order by position)
    qualify not coalesce(
        kind = 'deleted' and lead(path) over by_position != path
            and epoch(lead(date) over by_position) < epoch(date) + rules.seconds_to_finish_a_move(),
        false
    )
),

-- If a parallel branch set another status later than the one that HEAD has, the merge discarded that status.
kept as (
    select status_changes.* exclude (kind, path), entity_id, entity_type, is_at_head
    from status_changes
    join staging.entities using (entity_key)
    qualify not is_at_head or position <= coalesce(
        max(position) filter (status_changes.status = entities.status) over (partition by entity_key), position
    )
),

-- Two branches may set the same status, and that makes one period.
entries as (
    from kept
    qualify status is distinct from lag(status) over (partition by entity_key order by position)
),

-- A merge can drop a file without an event. The period then ends when the commit that began it landed.
ends as (
    select
        entries.*,
        landed_by,
        coalesce(
            lead(date) over (partition by entity_key order by position),
            case when not is_at_head then to_timestamp(line.commit_time) end
        ) as ended_at
    from entries
    join derived.landings using (hash)
    join raw.commits as line on line.hash = landed_by
)

select
    entity_key, entity_id, entity_type, status, hash, author,
    date as entered_at,
    case when ended_at is not null then greatest(date, ended_at) end as left_at,
    landed_by
from ends
where status is not null;
