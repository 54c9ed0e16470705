-- name: tables
-- Each name and address as written, with what the mailmap makes of it.
create or replace table derived.people (written_name varchar, written_email varchar, name varchar, email varchar);

-- name: unknown
select unnest([author, committer]), unnest([author_email, committer_email])
from raw.commits
where staging.is_among(hash, $hashes)
except
select written_name, written_email from derived.people
