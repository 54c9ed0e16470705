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
-- state: What the status amounts to: open, active, blocked, done or dropped. NULL for a word that is not known.
--     With no status, an archive folder means done, and else the boxes decide.
-- is_archived: Whether it lies below a folder called archive.
-- status_since: When its stay in the status began. NULL if it has no status.
-- part_count: The entities that are part of it or implement it, dropped ones aside.
-- done_part_count: Those of them that are done.
create view entities as
with states as materialized (from staging.entity_states),

links as (from entity_links),

lives as (
    select entity_key, arg_min(date, position) as created_at, max(date) as updated_at
    from staging.entity_timeline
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
    coalesce(done_part_count, 0) as done_part_count
from states
left join lives using (entity_key)
left join staging.current_stays using (entity_key, status)
left join staging.progress('links', 'states') using (entity_key);
