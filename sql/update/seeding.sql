-- name: drop_its_past
-- What the other ledger's updates saw is not this one's history. Its refs stay until the first update, which moves the
-- derived tables on from them.
delete from raw.events;
delete from raw.ref_events;
delete from raw.updates;
delete from raw.entity_states;
