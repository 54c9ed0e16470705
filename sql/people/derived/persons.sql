-- name: tables
-- Each name and address of a reachable commit's author or co-author, after the mailmap. A routine bot is one that is no
-- coding agent: its commits say nothing about the code.
create or replace table derived.persons (
    name varchar, email varchar, person varchar, is_bot boolean, is_routine boolean
);

-- name: may_change
-- A commit under the name that its person goes by only confirms that name. But a name with no address that
-- was only ever credited may turn out to be a human author's.
select exists (
    from staging.authorships($hashes)
    left join derived.persons using (name, email)
    where is_bot is null or name != split_part(person, ' <', 1) and not (is_bot and not is_routine)
        or is_bot and email = '' and not is_co_author
)

-- name: identities
select name, email, count(distinct hash), bool_and(is_co_author)
from staging.authorships(null)
semi join derived.commits using (hash)
group by name, email

-- name: clear
delete from derived.persons
