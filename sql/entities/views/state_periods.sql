-- state_periods: One row per stay of an entity in a state, on HEAD, however it got there: by its status, its boxes or
--     its folder. The stay that lasts is its state in entities. There is none while it is deleted or its state is not
--     known.
-- grain: entity_key, hash
-- state: open, active, blocked, done or dropped.
-- hash: The commit that brought it into the state.
-- entered_at: That commit's author date.
-- left_at: When it got the next state or went; never before entered_at. NULL while it lasts.
-- duration_days: From entered_at to left_at, in days. NULL while it lasts.
-- landed_by: The commit of HEAD's first-parent line that brought the state in: the same, or a merge.
create view state_periods as
select
    entity_key, entity_id, entity_type, state, hash, author, entered_at, left_at,
    (epoch(left_at) - epoch(entered_at)) / 86400 as duration_days,
    landed_by
from staging.state_stays
join (select entity_key, entity_id, entity_type from staging.entities) using (entity_key)
join derived.landings using (hash);
