-- criteria_changes: One row per changed criterion, on HEAD, those set at creation included.
-- grain: entity_key, position, text, occurrence
-- kind: The event's kind: created or criteria.
-- text: The criterion's text.
-- action: checked, unchecked, added or removed.
-- is_checked: Whether the box is ticked afterwards, or was when it was removed.
-- occurrence: 1, and from 2 on where an event changes several criteria that have the same text.
create view criteria_changes as
with changes as (
    select
        entity_key, entity_id, entity_type, position, hash, date, author, kind,
        unnest(criteria_changes, recursive := true)
    from staging.entity_timeline
)

select *, row_number() over (partition by entity_key, position, text order by action, is_checked) as occurrence
from changes;
