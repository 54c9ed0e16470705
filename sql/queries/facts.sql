-- name: unread
-- Other parents than the stored ones mean that a shallow clone has changed its depth.
select arrivals.hash, len(arrivals.parents) > 1, stored.hash is not null
from arrivals
left join raw.commits as stored using (hash)
where stored.parents is distinct from arrivals.parents or arrivals.hash in (from raw.outdated)
order by arrivals.rowid desc

-- name: choose
create temp table chosen as select unnest($hashes) as hash

-- name: forget_chosen
delete from raw.commits where hash in (from chosen);
delete from raw.trailers where hash in (from chosen);
delete from raw.file_changes where hash in (from chosen);
delete from raw.merge_changes where hash in (from chosen);
delete from raw.entity_versions where hash in (from chosen);
delete from raw.entity_events where hash in (from chosen);
delete from raw.problems where hash in (from chosen);
delete from raw.outdated where hash in (from chosen);
checkpoint ledger;

-- name: paths
select path from raw.file_changes
union select old_path from raw.file_changes where old_path is not null
union select path from raw.merge_changes

-- name: outdate_all
insert into raw.outdated select hash from raw.commits

-- name: outdate_touching
-- A commit with unknown changes may hold any path.
insert into raw.outdated
with touched as (select unnest($paths::varchar[]))
select hash from raw.file_changes where path in (from touched) or old_path in (from touched)
union select hash from raw.merge_changes where path in (from touched)
union select hash from raw.commits where not has_changes

-- name: outdate_missing
-- What is still missing is noted anew when the commit is read.
insert into raw.outdated
select distinct hash
from (select hash, unnest(missing_objects) as id from raw.problems)
where id in (select unnest($objects))
