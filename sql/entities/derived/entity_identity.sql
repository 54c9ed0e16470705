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

-- The versions of each entity's parts, with the id that it had then. In a folder, the file that sorts first by
-- precedence gives the entity its title and attributes. One that is aside, such as notes, adds nothing to it.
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

-- Each name that an entity has or had, and the last rank at which it had it. If several entities share a name, it
-- means the one to which it is least remote: 0 is its id, 1 a former one, and the rest come from `short_names`.
create or replace table derived.entity_names (entity_key varchar, name varchar, remoteness integer, last_rank bigint);

-- What each entity's links may mean. A written range has a row for each of its targets. `is_record` tells the links
-- that a record makes, and `readings` are the names that the target may stand for, the likeliest first.
create or replace table derived.link_targets (
    entity_key varchar, is_record boolean, written varchar, target varchar, readings varchar[], is_surely_an_id boolean
);

-- The events of the entities that are, or once were, folders. The others' are those of `raw`.
create or replace table derived.folder_events (
    entity_key varchar,
    hash varchar,
    path varchar,
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);

-- The versions of the parts that such an entity has after each of its steps, whether that step changes them or not.
create or replace table derived.folder_parts (
    entity_key varchar, step varchar, hash varchar, path varchar, place varchar
);

-- name: is_touched
-- A merge that keeps one side's file has no version of its own, and changes what HEAD holds all the same.
select
    exists (from raw.entity_versions where staging.is_among(hash, $hashes))
    or exists (from derived.entity_steps where staging.is_among(path, $head_paths))

-- name: family
-- The versions that a change touches, and all that share an address, an id or a folder with them, over and over.
with recursive ties as materialized (
    select rowid as version, hash(unnest([path || '//' || place, old_path || '//' || old_place] || kin)) as tie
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
    from ties
    where tie in (select tie from ties semi join related using (version) where tie != hash(null))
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

-- name: held_ids
-- Each id that an entity of the family has had, with its file then, and with what its header now calls it.
with held as (
    select entity_key, id, case when place = '' and folder is null then path end as file, max(rank) as last_rank
    from derived.entity_steps
    semi join query_table($family) using (hash, path, place)
    join derived.commits using (hash)
    group by all
)

select
    entity_key, id, is_at_head and lower(id) = lower(entity_id) as is_current, last_rank, type, file, is_folder,
    attribute_values[list_position([lower(field) for field in attribute_names], lower(type))] as designation
from held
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
