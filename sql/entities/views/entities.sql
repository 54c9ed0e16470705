-- entities: One row per entity at HEAD. A file that cannot be read shows its last readable version.
-- grain: entity_key
-- title: The title attribute, else the first top-level heading. In a folder, the first that says more than "Design".
-- status: The status, as written, less its markup.
-- path: Its file: the main one of a folder, or the one that holds a record.
-- attributes: All attributes as text. A list is its items joined by a comma and a space.
-- criteria_count: Its checkboxes.
-- checked_count: Its ticked checkboxes.
-- resolution: The text of its Resolution or Final Summary section. NULL if it has none.
-- created_at: The author date of its first event.
-- updated_at: The latest author date among its events.
-- state: What its status, boxes and folder amount to: open, active, blocked, done or dropped. NULL for a status that is
--     not known, or if nothing tells.
-- is_archived: Whether it lies below a folder called archive.
-- status_since: When its stay in the status began. NULL if it has no status.
-- part_count: The entities that are part of it or implement it, dropped ones aside.
-- done_part_count: Those of them that are done.
-- started_at: When it first became active. NULL if it never was.
-- done_at: When it last became done. NULL unless it is done now.
create view entities as
with states as materialized (from staging.entity_states),

links as (from entity_links),

lives as (
    select entity_key, arg_min(date, position) as created_at, max(date) as updated_at
    from staging.entity_timeline
    group by entity_key
),

work as (
    select
        entity_key,
        min(entered_at) filter (state = 'active') as started_at,
        max(entered_at) filter (state = 'done' and left_at is null) as done_at
    from staging.state_stays
    group by entity_key
)

select
    states.* exclude (state, is_archived),
    created_at,
    updated_at,
    state,
    is_archived,
    status_since,
    coalesce(part_count, 0) as part_count,
    coalesce(done_part_count, 0) as done_part_count,
    started_at,
    done_at
from states
left join work using (entity_key)
left join lives using (entity_key)
left join staging.current_stays using (entity_key, status)
left join staging.progress('links', 'states') using (entity_key);
