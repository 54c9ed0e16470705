-- A document or a record as a commit leaves it. A deleted or unreadable one repeats its last snapshot.
create table raw.entity_versions (
    hash varchar,
    path varchar,
    -- Which record of the file it is. Empty for the whole file.
    place varchar default '',
    -- For a record, a hash of what it says.
    blob varchar,
    old_path varchar,
    old_place varchar default '',
    old_blob varchar,
    type varchar,
    declared_id varchar,
    title varchar,
    attribute_names varchar[],
    attribute_values varchar[],
    criteria_texts varchar[],
    criteria_checked boolean[],
    resolution varchar,
    links struct(relation varchar, field varchar, target varchar)[],
    is_declared boolean default true,
    is_included boolean default false,
    -- The ids and the folder by which it may share an entity with versions at other paths.
    kin varchar[]
);

create table raw.entity_events (
    hash varchar,
    path varchar,
    place varchar default '',
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);
