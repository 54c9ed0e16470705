-- name: tables
-- Each name and address of a reachable commit's author or co-author, after the mailmap. A routine bot is one that is no
-- coding agent: its commits say nothing about the code.
create or replace table derived.persons (
    name varchar, email varchar, person varchar, is_bot boolean, is_routine boolean
);

-- name: may_change
-- A commit under the name that its person goes by only confirms that name.
select exists (
    from staging.authorships($hashes)
    left join derived.persons using (name, email)
    where is_bot is null or name != split_part(person, ' <', 1) and not (is_bot and not is_routine)
)

-- name: identities
select name, email, count(distinct hash)
from staging.authorships(null)
semi join derived.commits using (hash)
group by name, email

-- name: clear
delete from derived.persons
