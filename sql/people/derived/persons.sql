-- name: tables
-- Each name and address of a reachable commit's author or co-author, after the mailmap.
create or replace table derived.persons (
    name varchar, email varchar, person varchar, is_bot boolean, is_routine boolean
);

-- name: is_anyone_new
select exists (from staging.authorships($hashes) anti join derived.persons using (name, email))

-- name: identities
select distinct name, email from staging.authorships(null) semi join derived.commits using (hash)

-- name: clear
delete from derived.persons

-- name: add
insert into derived.persons
select *, rules.is_bot(name, email), rules.is_routine_bot(name, email)
from (select unnest($persons::struct(name varchar, email varchar, person varchar)[], recursive := true))
