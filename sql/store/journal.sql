-- name: updates
-- A journal alone could not tell a repository that has moved from another, so it does not say whose it is.
select * exclude (git_dir, last_event_id) from raw.updates where update_id > $after order by update_id

-- name: ref_events
from raw.ref_events where update_id > $after order by update_id, full_name

-- name: events
-- The last event is always there, so that ids go on behind it even if nothing else is left.
from raw.events where update_id > $after or event_id = (select max(event_id) from raw.events) order by event_id
