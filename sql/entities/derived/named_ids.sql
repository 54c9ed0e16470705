-- name: tables
-- The possible entity ids in the message of each reachable commit. The class NamedId explains the columns.
create or replace table derived.named_ids (
    hash varchar, name varchar, closes boolean, is_in_subject boolean, has_line boolean
);

-- Messages are not searched until the history has an entity. This table gets one row when that search begins.
create or replace table derived.named_ids_begun (has_begun boolean);

-- name: has_begun_and_has_entities
select exists (from derived.named_ids_begun), exists (from derived.entities)

-- name: begin
insert into derived.named_ids_begun values (true)
