-- pull_requests: One row per pull request that a message on HEAD names. Its commits are those that name it and all that
--     its merge brought, so they count for a pull request and for the one that it was merged into. Forks use a number
--     again, and each use is a row. Git does not know when one was opened or reviewed, and a squash keeps only its last
--     date. The title and the counts are NULL for those that a bot merged in one batch. So are the counts of a merge
--     whose commits had all reached HEAD in another way.
-- grain: pull_request, hash
-- pull_request: Such as #12, or !12 for a GitLab merge request.
-- title: Its title, without the forge's words and its number. For a merge that has none, the subject.
-- person: Who wrote its first commit.
-- first_date: The earliest author date among its commits, merges aside.
-- landed_by: The commit on HEAD's first-parent line that brought it in.
-- landed_at: The commit date of landed_by.
-- commit_count: Its commits, merges aside.
-- file_count: The paths that they change. NULL if the changes of any are unknown.
-- additions: The lines that they add to text files, in sum. NULL if any are unknown.
-- deletions: The lines that they delete, likewise.
-- fix_count: The fixes among its commits.
-- hash: The commit that concludes it: its merge, or else its last commit.
create view pull_requests as
with recursive naming as materialized (
    select target, hash, is_alone, bare_title, parents, rank, landed_by
    from derived.pull_requests
    join derived.landings using (hash)
    join derived.commits using (hash)
    join derived.messages using (hash)
),

-- Commits that name one number are one pull request if they follow each other or land together, up to its merge.
marked as (
    select
        *,
        (
            len(lag(parents) over in_order) < 2
            and (lag(landed_by) over in_order = landed_by or list_contains(parents, lag(hash) over in_order))
        ) is not true as is_first
    from naming
    window in_order as (partition by target order by rank, hash)
),

numbered as materialized (
    select *, count(*) filter (is_first) over (partition by target order by rank, hash) as turn from marked
),

-- A backport that is merged up repeats the number and the title of its original. Two merges are always two.
requests as (
    from (from numbered qualify row_number() over (partition by target, turn order by rank desc, hash desc) = 1)
    qualify len(parents) > 1 or turn = min(turn) over (partition by target, bare_title)
),

brought(target, turn, hash) as (
    select target, turn, hash from numbered where is_alone
    union
    select target, turn, landings.hash from brought join derived.landings on merged_by = brought.hash
),

members as materialized (
    select target, turn, hash, rank, is_merge, person, date from brought join staging.commits using (hash)
),

work as (
    select
        target,
        turn,
        arg_min(person, (is_merge, rank, hash)) as person,
        min(date) filter (not is_merge) as first_date,
        count(*) filter (not is_merge) as commit_count,
        count(distinct fix_key) as fix_count,
        bool_and(is_merge or hash not in (from staging.unknown_changes)) as are_changes_known
    from members
    left join staging.fix_keys using (hash)
    group by target, turn
    having commit_count > 0
),

changes as (
    select
        target,
        turn,
        count(distinct path) as file_count,
        count(*) = count(hunk_count) as is_complete,
        sum(additions)::bigint as additions,
        sum(deletions)::bigint as deletions
    from members
    join raw.file_changes using (hash)
    group by target, turn
)

select
    target as pull_request,
    case when is_alone then bare_title end as title,
    person,
    first_date,
    landed_by,
    to_timestamp(line.commit_time) as landed_at,
    commit_count,
    case when are_changes_known then coalesce(file_count, 0) end as file_count,
    case when are_changes_known and is_complete is not false then coalesce(additions, 0) end as additions,
    case when are_changes_known and is_complete is not false then coalesce(deletions, 0) end as deletions,
    fix_count,
    requests.hash
from requests
join raw.commits as line on line.hash = landed_by
left join work using (target, turn)
left join changes using (target, turn);
