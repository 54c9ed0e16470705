-- status_periods: One row per period that an entity spent in a status, on HEAD. Deleting the file ends a period, unless
--     the entity comes back at another path within a week, as when a folder is moved in two commits.
-- grain: entity_key, hash
-- status: The status, as written.
-- hash: The commit that set it.
-- entered_at: That commit's author date.
-- left_at: When the next status was set or the file was deleted; never before entered_at. NULL while it lasts.
-- duration: From entered_at to left_at. NULL while it lasts.
-- duration_days: The same as a number of days.
-- landed_by: The commit on HEAD's first-parent line that brought the status in: the commit itself, or its merge.
create view status_periods as
select
    status_periods.* exclude (landed_by),
    make_timestamp(epoch_us(left_at)) - make_timestamp(epoch_us(entered_at)) as duration,
    state,
    epoch(duration) / 86400 as duration_days,
    landed_by
from staging.status_periods
left join staging.states using (status, entity_type);
