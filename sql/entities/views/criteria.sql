-- criteria: One row per checkbox of an entity at HEAD.
-- grain: entity_key, position
-- position: Its position in the file, from 1. In a folder, the boxes of the main file come first.
-- text: Its text, without a leading number such as #1.
-- is_checked: Whether it is ticked.
create view criteria as
with boxes as (
    select
        entity_key,
        precedence,
        generate_subscripts(criteria_texts, 1) as place_in_part,
        unnest(criteria_texts) as text,
        unnest(criteria_checked) as is_checked
    from staging.entity_parts
    where is_latest
)

select
    entity_key,
    entity_id,
    entity_type,
    row_number() over (partition by entity_key order by precedence, place_in_part) as position,
    text,
    is_checked
from boxes
join staging.entities using (entity_key)
where is_at_head;
