-- name: tables
-- The person behind each name and address (after the mailmap) of a reachable commit's author or co-author. `is_bot`
-- includes coding agents. `is_routine` marks the other bots, such as Dependabot, whose commits say nothing about the
-- code.
create or replace table derived.persons (
    name varchar, email varchar, person varchar, is_bot boolean, is_routine boolean
);

-- name: may_change
-- Whether some new commits can change how identities are grouped or named. They can if they have an unknown identity,
-- or if they add to the commit count of a name other than the one that the person is shown under. They also can if a
-- name without an address, such as "Claude", was taken for an agent while it appeared only in trailers, and is now an
-- author.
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
