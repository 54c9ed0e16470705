-- name: ref_events
insert into raw.ref_events by name
select update_id, full_name, kind, old_hash, new_hash
from other.raw.ref_events
where update_id > (select coalesce(max(update_id), 0) from raw.updates)
order by update_id
returning full_name, new_hash

-- name: updates
insert into raw.updates by name
select update_id, observed_at, git_dir, objects_stamp, commits_added, commits_removed
from other.raw.updates
where update_id > (select coalesce(max(update_id), 0) from raw.updates)

-- name: unknown_commits
select hash from other.raw.commits except select hash from raw.coverage

-- name: rows
-- The file may be of an older format, with columns that are gone.
insert into {table} by name
select columns(lambda name: name in {columns}) from other.{table} where hash in (select unnest($hashes))
