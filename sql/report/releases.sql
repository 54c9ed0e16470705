-- The page's tables about releases. gitledger/report/page/data.js describes their columns.

-- name: releases
with brought as (
    select release as name, list(commit_id order by commit_id) as commits
    from release_commits
    join query_table($commits) using (hash)
    group by release
)

select
    name, series, commit_id as commit, epoch(date)::bigint as time, previous, is_prerelease,
    coalesce(commits, []) as commits
from query_table($releases)
join query_table($commits) using (hash)
left join brought using (name)
order by release_id

-- name: with_notes
-- The releases whose notes the page has: the newest ones, until they have more than $most_commits commits in all.
with running_totals as (
    select release_id, sum(count(*)) over (order by release_id) as commit_count
    from (
        select min(release_id) as release_id
        from release_commits
        join query_table($releases) on name = release
        group by release_commits.hash
    )
    group by release_id
)

select name
from query_table($releases) as own
where not exists (
    from running_totals where running_totals.release_id <= own.release_id and commit_count > $most_commits
)
order by release_id

-- name: fixes_with_versions
-- The fixes whose affected versions the page has: the security fixes, and then the newest others. Only one copy of each
-- fix is taken.
select hash
from (
    select distinct on (fix_key) hash, commit_id, is_security
    from query_table($fixes)
    join query_table($commits) using (hash)
    where exists (from derived.releases)
    order by fix_key, hash != fix_key
)
order by is_security desc, commit_id desc
limit $limit

-- name: unreleased
with waiting as materialized (
    select hash from query_table($commits) where exists (from derived.releases) except select hash from release_commits
)

select reason, list(commit_id order by commit_id) as commits
from staging.why_unreleased('waiting')
join query_table($commits) using (hash)
group by reason
order by reason
