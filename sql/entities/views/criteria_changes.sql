-- criteria_changes: One row per changed criterion, on HEAD, those set at creation included.
-- grain: entity_key, position, text, occurrence
-- kind: The event's kind: created or criteria.
-- text: The criterion's text.
-- action: checked, unchecked, added or removed.
-- is_checked: Whether the box is ticked afterwards, or was when it was removed.
-- occurrence: Normally 1. If an event changes several criteria with the same text, they are numbered 1, 2 and so on.
create view criteria_changes as
with changes as (
    select
        entity_key, entity_id, entity_type, position, hash, date, author, kind,
        unnest(criteria_changes, recursive := true)
    from staging.entity_timeline
)

select *, row_number() over (partition by entity_key, position, text order by action, is_checked) as occurrence
from changes;
