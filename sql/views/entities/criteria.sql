-- criteria: One row per checkbox line of an entity at HEAD.
-- position: Its place in the file. 1 is first.
-- text: Its text, without a leading number such as #1.
-- is_checked: Whether it is ticked.
create view criteria as
select
    entity_key,
    entity_id,
    entity_type,
    generate_subscripts(criteria_texts, 1) as position,
    unnest(criteria_texts) as text,
    unnest(criteria_checked) as is_checked
from staging.entities
where is_at_head;
