-- An entity file as a commit leaves it. A deleted or unreadable one repeats its last snapshot.
create table raw.entity_versions (
    hash varchar,
    path varchar,
    blob varchar,
    old_path varchar,
    old_blob varchar,
    type varchar,
    declared_id varchar,
    title varchar,
    attribute_names varchar[],
    attribute_values varchar[],
    criteria_texts varchar[],
    criteria_checked boolean[],
    resolution varchar
);

create table raw.entity_events (
    hash varchar,
    path varchar,
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);
