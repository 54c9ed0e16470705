-- name: tables
-- Each entity of HEAD's history, with the version of its main part at HEAD, or else its last one.
create or replace table derived.entities (
    entity_key varchar,
    entity_id varchar,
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
    folder varchar,
    precedence integer,
    is_aside boolean,
    is_latest boolean
);

-- Each name that an entity has or had, and the last rank at which it had it. If several entities share a name, it
-- means the one to which it is least remote:
--   0  its id, and 1 a former one;
--   2  its type and number, as in `ADR 8` for `0008-use-x`, what its header calls it, as in `Proposal: SE-0008`,
--      its file's stem, a spec's id without its areas, or a record's id without the prefix;
--   3  its number alone.
create or replace table derived.entity_names (entity_key varchar, name varchar, remoteness integer, last_rank bigint);

-- The events of the entities that are, or once were, folders. The others' are those of `raw`.
create or replace table derived.folder_events (
    entity_key varchar,
    hash varchar,
    path varchar,
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);

-- name: is_touched
-- A merge that keeps one side's file has no version of its own, and changes what HEAD holds all the same.
select
    exists (from raw.entity_versions where staging.is_among(hash, $hashes))
    or exists (from derived.entity_steps where staging.is_among(path, $head_paths))

-- name: find_family
-- The versions that a change touches, and all that share an address, an id or a folder with them, over and over.
create temporary table family as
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
    from raw.entity_versions where rowid in (select version from family)
),

at_head as (
    select path, '' as place, blob from derived.head_files semi join family using (path)
    union all
    select path, place, arg_max_null(blob, rank)
    from staging.line_changes
    semi join family using (path, place)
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
semi join family using (hash, path, place)

-- name: snapshots
select hash, path, place, attribute_names, attribute_values, criteria_texts, criteria_checked
from raw.entity_versions
where rowid in (select version from family)

-- name: forget_family
create temporary table family_keys as
select distinct entity_key from derived.entity_steps semi join family using (hash, path, place);
delete from derived.entities where entity_key in (from family_keys);
delete from derived.entity_steps where entity_key in (from family_keys);
delete from derived.folder_events where entity_key in (from family_keys);
delete from derived.entity_names where entity_key in (from family_keys);

-- name: add_names
insert into derived.entity_names
with held as (
    select entity_key, id, case when place = '' and folder is null then path end as file, max(rank) as last_rank
    from derived.entity_steps
    semi join family using (hash, path, place)
    join derived.commits using (hash)
    group by all
),

ids as materialized (
    select
        held.*, entity_id, type as entity_type, is_at_head, is_folder, rules.plain_name(id) as name,
        attribute_values[list_position([lower(field) for field in attribute_names], lower(type))] as designation
    from held
    join derived.entities using (entity_key)
    join raw.entity_versions using (hash, path, place)
),

-- A date is no number.
numbered as materialized (
    select *, unnest(regexp_extract(
        regexp_replace(name, '^(\d{4}-\d\d?-\d\d?\b|\d{8}).*', ''),
        '(?:^|/)([a-z]+-)?(\d+(?:\.\d+)*[a-z]?)(?:[-_. ][^/]*)?$',
        ['prefix', 'number']
    ))
    from ids
),

names as (
    select entity_key, last_rank, unnest([
        {'name': name, 'remoteness': (not is_at_head or lower(id) != lower(entity_id))::integer},
        {'name': nullif(prefix, '') || number, 'remoteness': 2},
        {'name': replace(lower(entity_type), 'decision', 'adr') || '-' || nullif(number, ''), 'remoteness': 2},
        {'name': rules.name_with_number(designation, number), 'remoteness': 2},
        {'name': rules.plain_name(parse_filename(file, true)), 'remoteness': 2},
        {'name': regexp_extract(name, '[/.]([a-z]+-\d[^/]*)$', 1), 'remoteness': 2},
        {'name': case when is_folder then regexp_extract(name, '/([^/]+)$', 1) end, 'remoteness': 2},
        {'name': number, 'remoteness': 3}
    ], recursive := true)
    from numbered
)

select entity_key, name, min(remoteness), max(last_rank) from names where name != '' group by all

-- name: drop_family
drop table family;
drop table family_keys;
