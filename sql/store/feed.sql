-- name: events_after
select * exclude (update_id) from raw.events where event_id > $after order by event_id limit $limit

-- name: last_event
select event_id, observed_at from raw.events order by event_id desc limit 1

-- name: place_of_bookmark
-- The id after which reading goes on. If the ledger no longer has the bookmark's event, this is the id just before the
-- first event that was observed later, or NULL if there is none yet.
select case
    when $observed_at::timestamptz is null
        or exists (from raw.events where event_id = $event_id and observed_at = $observed_at::timestamptz)
        then $event_id
    else (select min(event_id) - 1 from raw.events where observed_at > $observed_at::timestamptz)
end
