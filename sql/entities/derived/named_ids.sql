-- name: tables
-- What each reachable commit's message names that may be an entity's id. The class NamedId says more of the columns.
create or replace table derived.named_ids (
    hash varchar, name varchar, closes boolean, is_in_subject boolean, has_line boolean
);

-- This gets its one row when the messages are first read, which is once there is an entity.
create or replace table derived.named_ids_begun (has_begun boolean);

-- name: standing
select exists (from derived.named_ids_begun), exists (from derived.entities)

-- name: begin
insert into derived.named_ids_begun values (true)
