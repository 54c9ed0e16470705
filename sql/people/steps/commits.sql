-- The reachable commits with their people and dates. Nothing here reads the changed files.
create view staging.commits as
select
    hash,
    stored.parents,
    to_timestamp(author_time) as date,
    utc_offset_minutes,
    nullif(authors.name, '') as author,
    nullif(authors.email, '') as author_email,
    authors.person,
    to_timestamp(commit_time) as commit_date,
    committer as written_committer,
    committer_email as written_committer_email,
    subject,
    body,
    wrapped_subject,
    len(stored.parents) > 1 as is_merge,
    authors.is_bot,
    authors.is_routine,
    rank
from raw.commits as stored
join derived.commits using (hash)
join (from derived.people left join derived.persons using (name, email)) as authors
    on authors.written_name = stored.author and authors.written_email = stored.author_email;

create macro staging.commits_in_window(since, until, hashes, person) as table
select hash, rank, is_merge
from staging.commits as c
where staging.is_in_window(c, since, until, person) and staging.is_among(hash, hashes);
