-- name: tables
-- Each entity of HEAD's history, with the version of its main part at HEAD, or else its last one.
create or replace table derived.entities (
    entity_key varchar,
    entity_id varchar,
    plain_id varchar,  -- The id as it is compared.
    hash varchar,
    path varchar,
    place varchar,
    is_at_head boolean,
    is_folder boolean
);

-- Each version of each entity's parts, with the id that the entity had then. In a folder, the file that sorts first by
-- precedence gives the entity its title and attributes. A file with `is_aside`, such as notes, gives it nothing.
create or replace table derived.entity_steps (
    entity_key varchar,
    hash varchar,
    path varchar,
    place varchar,
    blob varchar,
    id varchar,
    plain_id varchar,
    is_distinctive_id boolean,
    folder varchar,
    precedence integer,
    is_aside boolean,
    is_latest boolean
);

-- Each name that an entity has or had, and the last rank at which it had it. A name that several entities share means
-- the one with the lowest remoteness: 0 for its current id, 1 for a former id, and more for what `short_names` gives.
create or replace table derived.entity_names (entity_key varchar, name varchar, remoteness integer, last_rank bigint);

-- What each entity's links may refer to. A link to a range of ids has a row for each id. `is_record` is true if the
-- link is in a record rather than a document. `readings` are the names that the target may stand for, likeliest first.
create or replace table derived.link_targets (
    entity_key varchar, is_record boolean, written varchar, target varchar, readings varchar[], is_surely_an_id boolean
);

-- The events of the entities that are or once were folders. Those of other entities are in raw.entity_events.
create or replace table derived.folder_events (
    entity_key varchar,
    hash varchar,
    path varchar,
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);

-- All parts of such an entity after each of its steps, whether that step changed them or not.
create or replace table derived.folder_parts (
    entity_key varchar, step varchar, hash varchar, path varchar, place varchar
);

-- name: is_touched
-- Whether an update concerns any entity. The paths are checked too, because a merge that keeps one side's file changes
-- what HEAD has without writing a version of its own.
select
    exists (from raw.entity_versions where staging.is_among(hash, $hashes))
    or exists (from derived.entity_steps where staging.is_among(path, $head_paths))

-- name: family
-- The versions that an update touches, and all that are connected to them, directly or not, by a shared path and place,
-- id or folder. Without $hashes, all versions.
with recursive grouping_keys as materialized (
    select rowid as version, hash(unnest([path || '//' || place, old_path || '//' || old_place] || kin)) as grouping_key
    from raw.entity_versions
    where $hashes::varchar[] is not null
),

touched as (
    select rowid as version from raw.entity_versions where staging.is_among(hash, $hashes)
    union
    select rowid from raw.entity_versions where place = '' and staging.is_among(path, $head_paths)
    union
    select rowid
    from raw.entity_versions
    semi join (from derived.merged_entities where staging.is_among(hash, $hashes)) using (path, place)
),

related(version) as (
    from touched
    union
    select version
    from grouping_keys
    where grouping_key in (
        select grouping_key from grouping_keys semi join related using (version) where grouping_key != hash(null)
    )
)

select rowid as version, hash, path, place from raw.entity_versions where rowid in (from related)

-- name: versions
with versions as materialized (
    from raw.entity_versions where rowid in (select version from query_table($family))
),

at_head as (
    select path, '' as place, blob from derived.head_files semi join query_table($family) using (path)
    union all
    select path, place, arg_max_null(blob, rank)
    from staging.line_changes
    semi join query_table($family) using (path, place)
    where place != ''
    group by all
)

select
    hash, versions.path, declared_id, title, versions.place, versions.blob, old_path, old_place, old_blob,
    is_declared, list_contains(attribute_names, 'status'), at_head.path is not null
from versions
join derived.commits using (hash)
semi join derived.landings using (hash)
semi join derived.paths on paths.path = versions.path and rules.may_hold_entities(role, is_included)
left join at_head
    on at_head.path = versions.path and at_head.place = versions.place and at_head.blob = versions.blob
order by rank, hash, versions.path, versions.place

-- name: events
select hash, path, place, kind, attribute_changes, criteria_changes
from raw.entity_events
semi join query_table($family) using (hash, path, place)

-- name: snapshots
select hash, path, place, attribute_names, attribute_values, criteria_texts, criteria_checked
from raw.entity_versions
where rowid in (select version from query_table($family))

-- name: keys_of_family
select distinct entity_key from derived.entity_steps semi join query_table($family) using (hash, path, place)

-- name: forget
delete from {table} where entity_key in (from query_table($keys))

-- name: past_ids
-- Each id that an entity of the family has had, with its file at the time. `designation` is the attribute that is named
-- after the entity's type, such as `RFC: 12`.
with ids as (
    select entity_key, id, case when place = '' and folder is null then path end as file, max(rank) as last_rank
    from derived.entity_steps
    semi join query_table($family) using (hash, path, place)
    join derived.commits using (hash)
    group by all
)

select
    entity_key, id, is_at_head and lower(id) = lower(entity_id) as is_current, last_rank, type, file, is_folder,
    attribute_values[list_position([lower(field) for field in attribute_names], lower(type))] as designation
from ids
join derived.entities using (entity_key)
join raw.entity_versions using (hash, path, place)

-- name: written_links
select distinct entity_key, entity_id, place != '' as is_record, link.target
from (
    select entity_key, place, unnest(links) as link
    from derived.entity_steps
    semi join query_table($family) using (hash, path, place)
    join raw.entity_versions using (hash, path, place)
)
join (select entity_key, entity_id from derived.entities) using (entity_key)
