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

-- name: fixes_with_versions
-- The security fixes, and the newest others. One copy of a fix stands for all.
select hash
from (
    select distinct on (fix_key) hash, commit_id, is_security
    from page_fixes
    join page_commits using (hash)
    where exists (from derived.releases)
    order by fix_key, hash != fix_key
)
order by is_security desc, commit_id desc
limit $limit

-- name: unreleased
with waiting as materialized (
    select hash from page_commits where exists (from derived.releases) except select hash from release_commits
)

select reason, list(commit_id order by commit_id) as commits
from staging.why_unreleased('waiting')
join page_commits using (hash)
group by reason
order by reason
