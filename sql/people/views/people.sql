-- people: One row per name and address of an author or co-author, after .mailmap, on all refs.
-- grain: name, email
-- name: The name. NULL if it is empty.
-- email: The address. NULL if it is empty.
-- is_bot: Whether the name or address is a bot's or a coding agent's.
create view people as
select nullif(name, '') as name, nullif(email, '') as email, person, is_bot from derived.persons;
