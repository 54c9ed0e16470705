-- name: updates
-- git_dir is left out. A ledger that is restored from a journal alone has no commits by which to recognise its
-- repository, so it would refuse one that has moved.
select * exclude (git_dir, last_event_id) from raw.updates where update_id > $after order by update_id

-- name: ref_events
from raw.ref_events where update_id > $after order by update_id, full_name

-- name: events
-- The last event is always included, so that its id is not reused even if all else is lost.
from raw.events where update_id > $after or event_id = (select max(event_id) from raw.events) order by event_id
