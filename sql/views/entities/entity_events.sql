-- entity_events: One row per kind of change to an entity file in a commit, on all refs.
-- declared_id: The id that the file declares in that commit. NULL if it declares none.
-- kind: created, attributes, criteria, resolution, content, renamed or deleted.
create view entity_events as
select
    hash,
    path,
    declared_id,
    kind,
    attribute_changes,
    staging.without_state(criteria_changes) as criteria_changes,
    hash in (select hash from derived.landings) as on_head
from raw.entity_events
join raw.entity_versions using (hash, path)
semi join derived.commits using (hash)
join derived.paths using (path)
where rules.may_hold_entities(role);
