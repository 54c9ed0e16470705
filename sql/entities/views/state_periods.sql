-- state_periods: One row per period that an entity spent in a state, on HEAD, whether its status, its checkboxes or its
--     folder put it there. The period that has not ended has the state shown in entities. There is no period while the
--     entity is deleted or its state is unknown.
-- grain: entity_key, hash
-- state: open, active, blocked, done or dropped.
-- hash: The commit that brought it into the state.
-- entered_at: That commit's author date.
-- left_at: When the entity entered the next state or was deleted; never before entered_at. NULL while it lasts.
-- duration_days: From entered_at to left_at, in days. NULL while it lasts.
-- landed_by: The commit on HEAD's first-parent line that brought the state in: the commit itself, or its merge.
create view state_periods as
select
    entity_key, entity_id, entity_type, state, hash, author, entered_at, left_at,
    (epoch(left_at) - epoch(entered_at)) / 86400 as duration_days,
    landed_by
from staging.state_periods
join (select entity_key, entity_id, entity_type from staging.entities) using (entity_key)
join derived.landings using (hash);
