-- pull_requests: One row per pull request that a message on HEAD names. Its commits are those that name it and all that
--     its merge brought in. So if one pull request was merged into another, its commits count for both. A fork may
--     reuse a number, and then each use has its own row. Git does not know when a pull request was opened or reviewed,
--     and a squash keeps only its last date. The title and the counts are NULL for pull requests that a bot merged
--     together in one batch. The counts are also NULL for a merge whose commits had all reached HEAD in another way.
-- grain: pull_request, hash
-- pull_request: Such as #12, or !12 for a GitLab merge request.
-- title: Its title, without the forge's standard words and the number. If a merge gives no title, the merge's subject.
-- person: Who wrote its first commit.
-- first_date: The earliest author date of its commits, not counting merges.
-- landed_by: The commit on HEAD's first-parent line that brought it in.
-- landed_at: The commit date of landed_by.
-- commit_count: The number of its commits, not counting merges.
-- file_count: The number of paths that its commits change. NULL if the changes of any commit are unknown.
-- additions: The total lines that its commits add to text files. NULL if any count is unknown.
-- deletions: The total lines that its commits delete from text files. NULL if any count is unknown.
-- fix_count: The fixes among its commits.
-- hash: The commit that concludes it: its merge, or else its last commit.
create view pull_requests as
with recursive naming_commits as materialized (
    select target, hash, is_alone, bare_title, parents, rank, landed_by
    from derived.pull_requests
    join derived.landings using (hash)
    join derived.commits using (hash)
    join derived.messages using (hash)
),

-- A number can be used more than once, as in a fork. Commits that name the same number belong to the same use if one is
-- the parent of the next or they landed together. A merge ends the use.
marked as (
    select
        *,
        (
            len(lag(parents) over in_order) < 2
            and (lag(landed_by) over in_order = landed_by or list_contains(parents, lag(hash) over in_order))
        ) is not true as starts_a_use
    from naming_commits
    window in_order as (partition by target order by rank, hash)
),

numbered as materialized (
    select *, count(*) filter (starts_a_use) over (partition by target order by rank, hash) as use_number from marked
),

-- The last commit of each use. A backport that is later merged into HEAD repeats the number and title of its original,
-- so such a repeat is dropped. A merge is always kept as a pull request of its own.
requests as (
    from (from numbered qualify row_number() over (partition by target, use_number order by rank desc, hash desc) = 1)
    qualify len(parents) > 1 or use_number = min(use_number) over (partition by target, bare_title)
),

brought(target, use_number, hash) as (
    select target, use_number, hash from numbered where is_alone
    union
    select target, use_number, landings.hash from brought join derived.landings on merged_by = brought.hash
),

members as materialized (
    select target, use_number, hash, rank, is_merge, person, date from brought join staging.commits using (hash)
),

work as (
    select
        target,
        use_number,
        arg_min(person, (is_merge, rank, hash)) as person,
        min(date) filter (not is_merge) as first_date,
        count(*) filter (not is_merge) as commit_count,
        count(distinct fix_key) as fix_count,
        bool_and(is_merge or hash not in (from staging.unknown_changes)) as are_changes_known
    from members
    left join staging.fix_keys using (hash)
    group by target, use_number
    having commit_count > 0
),

changes as (
    select
        target,
        use_number,
        count(distinct path) as file_count,
        count(*) = count(hunk_count) as is_complete,
        sum(additions)::bigint as additions,
        sum(deletions)::bigint as deletions
    from members
    join raw.file_changes using (hash)
    group by target, use_number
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
left join work using (target, use_number)
left join changes using (target, use_number);
