-- attribute_changes: One row per changed attribute, on HEAD, those set at creation included.
-- grain: entity_key, position, field
-- kind: The event's kind: created or attributes.
-- field: The attribute's name.
-- from_value: The value before, as text. NULL if the attribute was added.
-- to_value: The value after, as text. NULL if the attribute was removed.
create view attribute_changes as
select
    entity_key, entity_id, entity_type, position, hash, date, author, kind,
    unnest(attribute_changes, recursive := true)
from staging.entity_timeline;
