-- name: updates
-- A journal alone could not tell a repository that has moved from another, so it does not say whose it is.
select * exclude (git_dir, last_event_id) from raw.updates where update_id > $after order by update_id

-- name: ref_events
from raw.ref_events where update_id > $after order by update_id, full_name

-- name: events
from raw.events where update_id > $after order by event_id

-- name: events_after
select * exclude (update_id) from raw.events where event_id > $after order by event_id limit $limit

-- name: end_of_events
select coalesce(max(event_id), 0), epoch_us(arg_min(observed_at, event_id)) from raw.events
