-- name: delete_update_history
-- The events and updates of the source ledger are not this ledger's. Its refs stay, because the first update starts
-- from them to bring the derived tables up to date.
delete from raw.events;
delete from raw.ref_events;
delete from raw.updates;
delete from raw.entity_states;
