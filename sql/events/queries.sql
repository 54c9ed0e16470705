-- name: list
from events
where event_id > $after and staging.is_among(kind, $kinds)
order by event_id
limit $limit
