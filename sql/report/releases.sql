-- name: releases
with brought as (
    select release as name, list(commit_id order by commit_id) as commits
    from release_commits
    join page_commits using (hash)
    group by release
)

select
    name, series, commit_id as commit, epoch(date)::bigint as time, previous, is_prerelease,
    coalesce(commits, []) as commits
from page_releases
join page_commits using (hash)
left join brought using (name)
order by release_id

-- name: noted
-- The newest releases, as far as their commits are few enough in all.
with arrivals as (
    select release_id, sum(count(*)) over (order by release_id) as commit_count
    from (
        select min(release_id) as release_id
        from release_commits
        join page_releases on name = release
        group by release_commits.hash
    )
    group by release_id
)

select name
from page_releases
where not exists (from arrivals where arrivals.release_id <= page_releases.release_id and commit_count > $most_commits)
order by release_id

-- name: hashes
select hash from page_commits order by commit_id

-- name: affected
-- Of the security fixes, and the newest others.
with origins as materialized (
    select hash, earlier_hash, commit_id
    from page_suspects
    join page_commits using (hash)
    order by hash in (select hash from page_fixes where is_security) desc, commit_id desc
    limit $limit
),

ranges as (
    select hash, list(row(series, versions, first_affected, fixed_in) order by series, first_place) as ranges
    from staging.bug_ranges('origins')
    group by hash
)

select commit_id as fix, coalesce(ranges, []) as ranges from origins left join ranges using (hash) order by fix

-- name: unreleased
with waiting as materialized (
    select hash from page_commits where exists (from derived.releases) except select hash from release_commits
)

select reason, list(commit_id order by commit_id) as commits
from staging.why_unreleased('waiting')
join page_commits using (hash)
group by reason
order by reason
