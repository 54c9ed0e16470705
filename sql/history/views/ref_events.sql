-- ref_events: One row per ref movement that an update saw. This is history that git does not keep.
-- grain: observed_at, full_name
-- observed_at: When the update saw it. Several movements between two updates appear as one.
-- kind: created, advanced (the old commit is an ancestor of the new), rewritten or deleted.
-- old_hash: The commit before. NULL if the ref was created.
-- new_hash: The commit after. NULL if the ref was deleted.
create view ref_events as
select observed_at, staging.short_ref_name(full_name) as name, full_name, kind, old_hash, new_hash
from raw.ref_events
join raw.updates using (update_id)
order by update_id, full_name;
