-- entities: One row per entity file at HEAD. A file that cannot be read shows its last readable version.
-- title: The title attribute, else the first top-level heading.
-- status: The status, as written.
-- attributes: All attributes as text. A list is its items joined by a comma and a space.
-- criteria_count: Its checkbox lines.
-- checked_count: Its ticked checkbox lines.
-- resolution: The text of its Resolution or Final Summary section. NULL if it has none.
-- created_at: The author date of its first event.
-- updated_at: The latest author date among its events.
create view entities as
with lives as (
    select entity_key, arg_min(date, position) as created_at, max(date) as updated_at
    from staging.entity_timeline
    group by entity_key
)

select
    entity_key,
    entity_id,
    entity_type,
    title,
    status,
    path,
    attributes,
    len(criteria_texts) as criteria_count,
    len(list_filter(criteria_checked, lambda is_checked: is_checked)) as checked_count,
    nullif(resolution, '') as resolution,
    created_at,
    updated_at
from staging.entities
left join lives using (entity_key)
where is_at_head;
