-- name: last_update
select coalesce(max(update_id), 0) from query_table($table)

-- name: last_update_with_events
-- The updates of a damaged file may have been readable although their events were not.
select coalesce(max(update_id), 0)
from raw.updates
where last_event_id is not null or update_id in (select update_id from raw.events)

-- name: updates
-- The file may be of an older format, with other columns.
select columns(lambda name: name not in ('inputs', 'last_event_id')) from other.raw.updates order by update_id

-- name: ref_events
from other.raw.ref_events order by update_id

-- name: events
from other.raw.events order by event_id

-- name: unknown_commits
select hash from other.raw.commits except select hash from raw.coverage

-- name: rows
-- The file may be of an older format, with columns that are gone.
insert into {table} by name
select columns(lambda name: name in {columns}) from other.{table} where hash in (select unnest($hashes))
