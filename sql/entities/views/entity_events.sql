-- entity_events: One row per kind of change to a document or record in a commit, on all refs.
-- grain: hash, path, record, kind
-- declared_id: The id that it declares in that commit. NULL if it declares none.
-- kind: created, attributes, criteria, resolution, content, renamed or deleted.
-- record: Which record of the file it is. NULL for a whole file.
create view entity_events as
select
    hash,
    path,
    declared_id,
    kind,
    attribute_changes,
    staging.without_is_checked(criteria_changes) as criteria_changes,
    hash in (select hash from derived.landings) as on_head,
    nullif(place, '') as record
from raw.entity_events
join raw.entity_versions using (hash, path, place)
semi join derived.commits using (hash)
join derived.paths using (path)
where rules.may_hold_entities(role, is_included);
