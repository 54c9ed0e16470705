-- The page's tables of pull requests. gitledger/report/page/data.js describes their columns.

-- name: pull_requests
-- Most titles are the start of a subject that the page has already, so only their length is stored. The page counts
-- characters as SQL does, by code point.
select
    pull_request as name,
    case when commit_id >= $first_named and not starts_with(subject, title) then title end as title,
    case when commit_id >= $first_named and starts_with(subject, title) then len(title) end as title_length,
    commit_id as commit,
    person_id as person,
    epoch(landed_at)::bigint as time,
    -- A squash keeps no date of its first commit, so only a merge tells the lead time.
    case when is_merge then (epoch(landed_at) - epoch(first_date))::bigint end as lead_seconds,
    commit_count,
    file_count,
    additions,
    deletions,
    fix_count
from pull_requests
join (select hash, subject, is_merge from staging.commits) using (hash)
join query_table($commits) using (hash)
left join query_table($people) using (person)
order by landed_at desc, commit_id desc, pull_request

-- name: members
select target as name, list(distinct commit_id order by commit_id) as commits
from staging.pull_requests
join query_table($commits) using (hash)
group by target
order by min(commit_id), target
