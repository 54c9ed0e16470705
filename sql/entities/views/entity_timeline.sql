-- entity_timeline: One row per event in an entity's life, on HEAD. An entity is followed through renames, and when it
--     is deleted and later restored.
-- grain: entity_key, position
-- path: The file's path in that commit.
-- kind: created, attributes, criteria, resolution, content, renamed or deleted.
-- archives: Whether it is a rename into an archive folder.
create view entity_timeline as
select * replace (staging.without_is_checked(criteria_changes) as criteria_changes)
from staging.entity_timeline;
