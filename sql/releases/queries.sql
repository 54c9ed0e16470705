-- name: find
-- The v before a version may be left out, or added.
select name
from derived.releases
where $name in (name, 'refs/tags/' || name, 'v' || name) or name = 'v' || $name
order by name != $name, name
limit 1

-- name: scopes
with shipped as (
    select release as name, list(hash) as hashes
    from staging.release_commits where staging.is_among(release, $names) group by all
)

select name, coalesce(hashes, []), series, date
from releases left join shipped using (name) where staging.is_among(name, $names)

-- name: names
select name from releases order by date desc

-- name: main_series
-- Of several, the one that was released most often in the last two years is the product's.
select series
from releases
group by series
order by
    count(*) filter (epoch(date) > (select epoch(max(date)) from releases) - 730 * 86400) desc, max(date) desc, series
limit 1

-- name: unreleased
select hash from derived.landings anti join (from commit_releases where series = $series::varchar) using (hash)

-- name: package_folders
-- Where several series each have a folder of their name, a release is that folder's.
with folders as (
    select series, min(folder) as folder
    from (select distinct series, regexp_extract(series, '[^/]*$') as name from releases where series != '')
    join (
        select distinct unnest([names[1], names[1] || '/' || names[2]]) as folder, unnest(names[:2]) as name
        from (select distinct string_split(path, '/')[:-2] as names from derived.paths)
    ) using (name)
    group by series
)

from folders where (select count(*) from folders) > 1

-- name: in_folder
select distinct hash from raw.file_changes where starts_with(path, $folder::varchar || '/')

-- name: relate
-- Both statements below need these, and they take long enough to be worked out only once.
create or replace temporary table copy_groups as from staging.copy_groups;
create or replace temporary table reverts as from staging.reverts;

-- name: shipped_earlier
-- For some releases, the commits that an earlier release had a copy of, and did not revert. Without a name, a release
-- is HEAD's next. A later line does not count: what 4.0.1 takes from 4.1.0 is news to those who stay on 4.0.
with lines as materialized (
    select
        series, name, hash, date,
        [try_cast(part as bigint) for part in regexp_extract_all(name[len(series) + 1:], '\d+')[:2]] as line
    from releases
),

asked as materialized (
    select
        unnest($series::varchar[]) as series,
        unnest($names::varchar[]) as own_name,
        unnest($hashes::varchar[]) as own_hashes
),

own as (
    select series, own_name, max(line) as line, max(date) filter (name = own_name) as date
    from asked
    join lines using (series)
    where name = own_name or (own_name = '' and hash in (select hash from derived.landings))
    group by series, own_name
),

chosen as materialized (select own_name, unnest(string_split(own_hashes, ' ')) as hash from asked),

elsewhere as (
    select own_name, copies.hash as own_hash, other.hash
    from chosen
    join copy_groups as copies using (hash)
    join copy_groups as other on other.first_copy = copies.first_copy and other.hash != copies.hash
)

select own_name, own_hash, arg_min(release, (released_at, release))
from elsewhere
anti join chosen using (own_name, hash)
anti join reverts on reverts.earlier_hash = elsewhere.hash
join commit_releases using (hash)
join own using (series, own_name)
join lines on lines.name = release
where lines.line <= own.line and (lines.date < own.date or own.date is null)
group by own_name, own_hash

-- name: commits
with chosen as materialized (select unnest($hashes::varchar[]) as hash),

changes as (
    select hash, sum(churn) as code_lines
    from staging.code_changes semi join chosen using (hash) where role = 'source' group by hash
),

issues as (
    select hash, list(target order by target) as issues
    from staging.issue_mentions semi join chosen using (hash) group by hash
),

tasks as (
    select entity_mentions.hash, list({'id': entities.entity_id, 'path': path} order by entities.entity_id) as tasks
    from staging.entity_mentions
    join derived.entities using (entity_key)
    group by entity_mentions.hash
),

authors as (
    select hash, list(person order by is_co_author, person) as authors
    from staging.authorships($hashes)
    join derived.persons using (name, email)
    where not is_bot and person is not null
    group by hash
),

undoings as (select hash, list(earlier_hash) as reverts from reverts group by hash)

select
    hash, parents, bare_title as title, pull_requests, type, category, confidence, is_breaking, first_copy,
    coalesce(code_lines, 0) as code_lines,
    coalesce(issues.issues, []) as issues,
    coalesce(tasks, []) as tasks,
    coalesce(authors, []) as authors,
    coalesce(reverts, []) as reverts
from chosen
join derived.commits using (hash)
join derived.messages using (hash)
join staging.judged_with('copy_groups') using (hash)
left join changes using (hash)
left join issues using (hash)
left join tasks using (hash)
left join authors using (hash)
left join undoings using (hash)
order by rank, hash
