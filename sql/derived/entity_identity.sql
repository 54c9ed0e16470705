-- name: tables
-- Each entity of HEAD's history, with its version at HEAD or else its last one.
create or replace table derived.entities (
    entity_key varchar, entity_id varchar, hash varchar, path varchar, is_at_head boolean
);

-- The versions of each entity in order, with the id that it had then.
create or replace table derived.entity_steps (entity_key varchar, step integer, hash varchar, path varchar, id varchar);

-- name: is_touched
-- A merge that keeps one side's file has no version of its own, and changes what HEAD holds all the same.
select
    exists (from raw.entity_versions where staging.is_among(hash, $hashes))
    or exists (from derived.entity_steps where staging.is_among(path, $head_paths))

-- name: versions
select
    hash, versions.path, declared_id, title, versions.blob, old_path, old_blob, head_files.path is not null
from raw.entity_versions as versions
join derived.commits using (hash)
semi join derived.landings using (hash)
semi join derived.paths on paths.path = versions.path and rules.may_hold_entities(role)
left join derived.head_files on head_files.path = versions.path and head_files.blob = versions.blob
order by rank, hash, versions.path

-- name: clear
delete from derived.entities;
delete from derived.entity_steps;
