-- commits: One row per commit that an indexed ref reaches.
-- grain: hash
-- parents: The parents' ids, in order. Empty for a root and at the boundary of a shallow clone.
-- utc_offset_minutes: The author's time zone, in minutes east of UTC. NULL if the commit has an invalid one.
-- commit_date: The committer date.
-- committer: The committer's name, after .mailmap.
-- committer_email: The committer's e-mail address, after .mailmap.
-- is_merge: Whether it has more than one parent.
-- is_bot: Whether the author's name or address is a bot's or a coding agent's.
-- landed_by: The commit on HEAD's first-parent line that brought this one in, or the commit itself if it is on that
--     line. NULL if HEAD does not reach it.
-- landed_at: The commit date of landed_by. NULL if HEAD does not reach the commit.
-- file_count: The number of its rows in file_changes, so 0 for a merge. NULL if its changes are unknown.
-- additions: Lines added in its text files; 0 for a merge. NULL if the count is unknown for any file.
-- deletions: Lines deleted in its text files; 0 for a merge. NULL if the count is unknown for any file.
-- agent: The coding agent that is its author or co-author, or that its message credits, such as Claude or Copilot.
--     The first, if there are several.
create view commits as
with totals as (
    select
        hash,
        count(*) as file_count,
        count(*) = count(hunk_count) as is_complete,
        sum(additions)::bigint as additions,
        sum(deletions)::bigint as deletions
    from raw.file_changes
    group by hash
),

landings as (
    select landings.hash, landed_by, to_timestamp(commit_time) as landed_at
    from derived.landings
    join raw.commits as line on line.hash = landed_by
)

select
    hash,
    parents,
    date,
    utc_offset_minutes,
    author,
    author_email,
    commit_date,
    nullif(committers.name, '') as committer,
    nullif(committers.email, '') as committer_email,
    subject,
    body,
    is_merge,
    is_bot,
    landed_by is not null as on_head,
    landed_by,
    landed_at,
    case when unknown.hash is null then coalesce(file_count, 0) end as file_count,
    case when unknown.hash is null and is_complete is not false then coalesce(additions, 0) end as additions,
    case when unknown.hash is null and is_complete is not false then coalesce(deletions, 0) end as deletions,
    person,
    agent
from staging.commits
join derived.people as committers
    on committers.written_name = written_committer and committers.written_email = written_committer_email
left join derived.agents using (hash)
left join totals using (hash)
left join landings using (hash)
left join staging.unknown_changes as unknown using (hash);
