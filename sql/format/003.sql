-- Format 3: events, and a trunk.

-- The rows of the view `events`. Only `forget` ever changes one.
create table raw.events (
    event_id bigint,
    update_id bigint,
    observed_at timestamptz,
    kind varchar,
    hash varchar,
    subject varchar,
    ref varchar,
    release varchar,
    entity_key varchar,
    entity_id varchar,
    entity_type varchar,
    old_value varchar,
    new_value varchar
);

-- The entities at HEAD that have a state, as the last update left them. The next compares with this, because by then
-- the rules that gave these states may be gone.
create table raw.entity_states (
    entity_key varchar, entity_id varchar, entity_type varchar, state varchar, paths varchar[]
);

-- The full name of the ref that stood for HEAD. NULL means the checkout.
alter table raw.updates add column trunk varchar;

-- The setting `refs`. A ref that it newly takes in has not moved for that.
alter table raw.updates add column ref_patterns varchar[];

-- The last event when the update ended. It is NULL for an update that was salvaged from a damaged file, because the
-- other tables do not have that one's work.
alter table raw.updates add column last_event_id bigint;

-- Whether it erased text that no file may keep, not even in its unused space.
alter table raw.updates add column has_erased_text boolean;
