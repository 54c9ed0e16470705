-- name: releases
-- A release covers those that first shipped its commits: itself, its pre-releases, and other tags on its commit.
with covered as (
    select page_shipped.release_id, list(distinct first.release_id) as covers
    from page_shipped
    join page_releases as own using (release_id)
    join commit_releases on commit_releases.hash = page_shipped.hash and commit_releases.series = own.series
    join page_releases as first on first.name = release
    group by all
)

select
    name,
    series,
    commit_id as commit,
    epoch(date)::bigint as time,
    previous,
    is_prerelease,
    list_sort(coalesce(covers, [])) as covers
from page_releases
join page_commits using (hash)
left join covered using (release_id)
order by release_id

-- name: noted
-- The commits of the newest releases, as far as they are few enough in all.
with arrivals as (
    select release_id, sum(count(*)) over (order by release_id) as commit_count
    from (select min(release_id) as release_id from page_shipped group by hash)
    group by release_id
)

select name, series, coalesce(list(page_commits.hash order by commit_id) filter (commit_id is not null), [])
from page_releases
left join page_shipped using (release_id)
left join page_commits on page_commits.hash = page_shipped.hash
where not exists (from arrivals where arrivals.release_id <= page_releases.release_id and commit_count > $most_commits)
group by release_id, name, series
order by release_id

-- name: hashes
select hash from page_commits order by commit_id

-- name: in_folder
select distinct hash from raw.file_changes where starts_with(path, $folder::varchar || '/')
