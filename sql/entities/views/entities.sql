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
create view entities as
with lives as (
    select entity_key, arg_min(date, position) as created_at, max(date) as updated_at
    from staging.entity_timeline
    group by entity_key
),

boxes as (
    select
        entity_key,
        arg_min(title, precedence) as any_title,
        sum(len(criteria_checked))::bigint as criteria_count,
        sum(staging.count_ticks(criteria_checked))::bigint as checked_count
    from staging.entity_parts
    where is_latest
    group by entity_key
),

stays as (
    select entity_key, status, max(entered_at) as status_since from status_periods where left_at is null group by all
)

select
    entity_key,
    entity_id,
    entity_type,
    any_title as title,
    status,
    path,
    attributes,
    criteria_count,
    checked_count,
    nullif(resolution, '') as resolution,
    created_at,
    updated_at,
    staging.state(status, state, path, criteria_count, checked_count) as state,
    rules.is_archived(path) as is_archived,
    status_since
from staging.entities
join boxes using (entity_key)
left join lives using (entity_key)
left join stays using (entity_key, status)
left join staging.states using (status, entity_type)
where is_at_head;
