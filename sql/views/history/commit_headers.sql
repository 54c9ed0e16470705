-- The reachable commits with their people and dates, and nothing that needs their files.
create view staging.commits as
select
    hash,
    stored.parents,
    to_timestamp(author_time) as date,
    utc_offset_minutes,
    nullif(authors.name, '') as author,
    nullif(authors.email, '') as author_email,
    to_timestamp(commit_time) as commit_date,
    committer as written_committer,
    committer_email as written_committer_email,
    subject,
    body,
    wrapped_subject,
    len(stored.parents) > 1 as is_merge,
    authors.is_bot,
    has_changes,
    rank
from raw.commits as stored
join derived.commits using (hash)
join (select *, rules.is_bot(name, email) as is_bot from derived.people) as authors
    on authors.written_name = stored.author and authors.written_email = stored.author_email;

create view staging.head_commits as
from staging.commits semi join derived.landings using (hash);

-- The filters that the commands share. A NULL leaves nothing out.
create macro staging.is_in_window(commit_row, since, person) as
    (since::timestamptz is null or commit_row.date >= since::timestamptz)
    and (person::varchar is null
        or contains(lower(concat(commit_row.author, ' <', commit_row.author_email, '>')), lower(person::varchar)));
