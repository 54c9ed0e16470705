-- status_periods: One row per stay of an entity in a status, on HEAD. Deleting the file ends a stay, unless
--     it comes back at another path within a week, as when a folder is moved in two commits.
-- grain: entity_key, hash
-- status: The status, as written.
-- hash: The commit that set it.
-- entered_at: That commit's author date.
-- left_at: When the next status was set or the file went; never before entered_at. NULL while it lasts.
-- duration: From entered_at to left_at. NULL while it lasts.
-- duration_days: The same as a number of days.
-- landed_by: The commit of HEAD's first-parent line that brought the status in: the same, or a merge.
create view status_periods as
select
    stays.* exclude (landed_by),
    make_timestamp(epoch_us(left_at)) - make_timestamp(epoch_us(entered_at)) as duration,
    state,
    epoch(duration) / 86400 as duration_days,
    landed_by
from staging.stays
left join staging.states using (status, entity_type);
