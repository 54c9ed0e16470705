-- name: tables
-- Each name and address as commits have it, with the name and address that the mailmap turns it into.
create or replace table derived.people (written_name varchar, written_email varchar, name varchar, email varchar);

-- name: unknown
select written_name, written_email
from (
    select unnest([author, committer]) as written_name, unnest([author_email, committer_email]) as written_email
    from raw.commits where staging.is_among(hash, $hashes)
    union all
    select written_name, written_email from staging.co_authors where staging.is_among(hash, $hashes)
)
except
select written_name, written_email from derived.people

-- name: erase_unreachable
delete from derived.people
where (written_name, written_email) not in (
    select unnest([(author, author_email), (committer, committer_email)]) from raw.commits
    union
    select (written_name, written_email) from staging.co_authors
)
