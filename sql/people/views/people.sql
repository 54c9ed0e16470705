-- people: One row per name and address of an author or co-author, after .mailmap, on all refs.
-- grain: name, email
-- name: The name. NULL if it is empty.
-- email: The address. NULL if it is empty.
-- is_bot: Whether the name or address is a bot's or a coding agent's.
-- is_agent: Whether it is a coding agent's.
-- last_date: The latest author date among the commits with this name and address.
create view people as
with last_dates as (
    select name, email, to_timestamp(max(author_time)) as last_date
    from staging.authorships(null)
    semi join derived.commits using (hash)
    join raw.commits using (hash)
    group by name, email
)

select
    nullif(name, '') as name, nullif(email, '') as email, person, is_bot, is_bot and not is_routine as is_agent,
    last_date
from derived.persons
left join last_dates using (name, email);
