-- entities: One row per entity at HEAD. A file that cannot be read shows its last readable version.
-- grain: entity_key
-- title: The title attribute, or else the first top-level heading. In a folder, generic headings such as "Design" are
--     skipped.
-- status: The status as written, without markup.
-- path: Its file: the main one of a folder, or the one that holds a record.
-- attributes: All attributes as text. A list is its items joined by a comma and a space.
-- criteria_count: Its checkboxes.
-- checked_count: Its ticked checkboxes.
-- resolution: The text of its Resolution or Final Summary section. NULL if it has none.
-- created_at: The author date of its first event.
-- updated_at: The latest author date among its events.
-- state: open, active, blocked, done or dropped, inferred from its status, checkboxes and folder. NULL if the status is
--     not a known one, or if it has nothing to infer a state from.
-- is_archived: Whether it lies below a folder called archive.
-- status_since: When it got its current status. NULL if it has no status.
-- part_count: How many entities are part of it or implement it, not counting dropped ones.
-- done_part_count: How many of those are done.
-- started_at: When it first became active. NULL if it never was.
-- done_at: When it last became done. NULL unless it is done now.
create view entities as
with states as materialized (from staging.entity_states),

links as (from entity_links),

lifetimes as (
    select entity_key, arg_min(date, position) as created_at, max(date) as updated_at
    from staging.entity_timeline
    group by entity_key
),

work as (
    select
        entity_key,
        min(entered_at) filter (state = 'active') as started_at,
        max(entered_at) filter (state = 'done' and left_at is null) as done_at
    from staging.state_periods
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
left join lifetimes using (entity_key)
left join staging.current_statuses using (entity_key, status)
left join staging.progress('links', 'states') using (entity_key);
