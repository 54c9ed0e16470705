-- name: find
-- The v before a version may be left out, or added.
select name
from derived.releases
where $name in (name, 'refs/tags/' || name, 'v' || name) or name = 'v' || $name
order by name != $name, name
limit 1

-- name: scopes
-- The fields of `Scope` for some releases. A package's release needs the other commits of its range, the surroundings,
-- only if the range has a merge or a commit that may concern any package.
with own_commits as (
    select release as name, list(hash) as hashes
    from release_commits where staging.is_among(release, $names) group by all
),

spans as materialized (from derived.release_ranges where staging.is_among(release, $names)),

sizes as (select release as name, sum(last_number - first_number + 1)::bigint as size from spans group by all),

cross_package_commits as (
    select number
    from derived.commit_numbers
    where hash in (
        select hash from derived.commits where len(parents) > 1
        union all
        select hash from raw.file_changes where rules.may_concern_any_package(path, change)
    )
),

needed_whole as (
    select name
    from (select release as name, first_number, last_number from spans)
    asof join cross_package_commits on number >= first_number
    join sizes using (name)
    left join own_commits using (name)
    where number <= last_number and size > coalesce(len(hashes), 0)
),

surroundings as (
    select name, list(hash) as surroundings
    from (
        select release as name, unnest(generate_series(first_number, last_number)) as number
        from spans where release in (from needed_whole)
    )
    join derived.commit_numbers using (number)
    group by name
)

select
    name, coalesce(hashes, []) as hashes, series, folder, date, coalesce(surroundings, []) as surroundings,
    coalesce(size - coalesce(len(hashes), 0), 0) as left_out_count, version
from releases
join (select name, version from derived.releases) using (name)
left join own_commits using (name)
left join sizes using (name)
left join surroundings using (name)
where staging.is_among(name, $names)

-- name: names
select name from releases order by date desc

-- name: unreleased
-- The fields of `Scope` for each series that still gets releases, with the commits on HEAD that change its package and
-- are in none of its releases.
with living as materialized (select series, folder from staging.series where is_living),

changing as (from staging.changed_series('derived.landings') semi join living using (series)),

own as materialized (from staging.unshipped('changing')),

-- A pending changeset, or an edit to the workspace's manifest, may concern a package without touching its folder.
outside as materialized (
    select series, hash
    from living, raw.file_changes
    semi join derived.head_files using (path)
    semi join derived.landings using (hash)
    where rules.may_concern_any_package(path, change) and folder is not null
),

landed as materialized (from derived.commits semi join derived.landings using (hash)),

since as (select series, min(rank) as first_rank from own join landed using (hash) group by series),

around as (
    select series, hash
    from since
    join landed on rank >= first_rank
    where first_rank <= (select max(rank) from landed where len(parents) > 1) and exists (from derived.series_folders)
    union
    from outside
    union
    select series, hash from own semi join outside using (series)
)

select
    '' as name, coalesce(hashes, []) as hashes, series, folder, coalesce(surroundings, []) as surroundings
from living
left join (select series, list(hash) as hashes from own group by series) using (series)
left join (select series, list(hash) as surroundings from staging.unshipped('around') group by series) using (series)
order by folder nulls first, series

-- name: releases_of_a_series
select name, is_prerelease, hash in (select hash from derived.landings), year(date)
from releases
where series = $series::varchar

-- name: final_versions
select series, version, hash from derived.releases join derived.tags using (name) where not is_prerelease

-- name: reverts
-- Two statements below take these rows, which are slow enough to be worth keeping.
from staging.reverts

-- name: shipped_earlier
-- For each commit of some releases, the lower release that first shipped it or a copy of it. A copy does not count if
-- it was reverted, or if the last release of its line lacks it. The last column is true if the given release was made
-- on top of one that has the commit. An empty name stands for HEAD's next release. Higher releases do not count: what
-- 4.0.1 takes from 4.1.0 is news to those who stay on 4.0.
with known as materialized (
    select name, series, line, predecessor, height, hash, date, is_prerelease or is_floating as is_provisional
    from derived.releases
    join (select name, hash, date from releases) using (name)
),

asked as materialized (
    select
        unnest($series::varchar[]) as series,
        unnest($names::varchar[]) as own_name,
        unnest($hashes::varchar[]) as own_hashes
),

-- The releases that descend from their predecessor and are on the same release line.
continuing as (
    select later.name, later.predecessor
    from known as later
    join known as former on former.name = later.predecessor and former.line = later.line
    join derived.commit_numbers on commit_numbers.hash = former.hash
    join derived.release_histories on release = later.name
    where number between first_number and last_number
),

own as (
    select series, own_name, height as own_height, date as own_date, continuing.predecessor
    from asked
    join known using (series)
    left join continuing using (name)
    where name = own_name
    union all
    select series, '', max(height) + 1, null, null
    from known
    where series in (select series from asked where own_name = '') and hash in (select hash from derived.landings)
    group by series
),

chosen as materialized (select series, own_name, unnest(string_split(own_hashes, ' ')) as own_hash from asked),

forms as (
    select series, own_name, own_hash, own_hash as hash, false as is_backport from chosen
    union all
    select series, own_name, own_hash, other.hash, copies.first_copy = own_hash
    from chosen
    join derived.copy_groups as copies on copies.hash = own_hash
    join derived.copy_groups as other on other.first_copy = copies.first_copy and other.hash != own_hash
    anti join query_table($reverts) as reverts on reverts.earlier_hash = other.hash
    union all
    select series, own_name, own_hash, carrier, true
    from chosen
    join staging.carriers on hash = own_hash
    anti join query_table($reverts) on earlier_hash = carrier
    union all
    -- A release commit that deletes a fragment has published its text, however the change reached that branch.
    select series, own_name, own_hash, used.hash, true
    from chosen
    join (select hash, path from raw.file_changes where change = 'added' and added_notes is not null) as fragments
        on fragments.hash = own_hash
    join (select hash, path from raw.file_changes where change = 'deleted') as used using (path)
    join derived.commits as adding on adding.hash = own_hash
    join derived.commits as using_up on using_up.hash = used.hash and using_up.rank > adding.rank
    semi join (from derived.verdicts where category = 'release') as releasing on releasing.hash = used.hash
),

finals as materialized (select name as release, series, line, height, date from known where not is_provisional),

earlier as materialized (
    select series, own_name, own_hash, number, release, line, height, date, predecessor, own_date
    from forms
    join release_commits using (series, hash)
    join derived.commit_numbers using (hash)
    join finals using (series, release)
    left join own using (series, own_name)
    where case
        when own_name = '' then is_backport or height < own_height else height < own_height and date <= own_date
    end
),

line_ends as (
    select series, own_name, line, arg_max(release, height) as line_end
    from (select distinct series, own_name, line, own_date from earlier)
    join finals using (series, line)
    where release != own_name and (date > own_date) is not true
    group by all
),

with_ends as materialized (from earlier join line_ends using (series, own_name, line)),

-- Which of those commits are contained in the last release of their line, or in the given release's predecessor.
contained as materialized (
    select container, number
    from (select distinct unnest([line_end, predecessor]) as container, number from with_ends)
    join derived.release_histories on release = container
    where number between first_number and last_number
)

select series, own_name, own_hash, arg_min(release, (date, height)), bool_or(before.container is not null)
from with_ends
semi join contained on contained.container = line_end and contained.number = with_ends.number
left join contained as before on before.container = predecessor and before.number = with_ends.number
group by series, own_name, own_hash

-- name: commits
-- The fields of `NotedCommit`, oldest first.
with chosen as materialized (select unnest($hashes::varchar[]) as hash),

changes as (
    select
        hash,
        sum(additions + deletions) filter (role = 'source') as code_lines,
        bool_or(role = 'source') as touches_source,
        bool_or(nature = 'code') as edits_code,
        bool_or(role = 'doc' or adds_to_tests or (nature = 'code' and adds_api)) as shows_outside
    from staging.change_natures
    semi join chosen using (hash)
    group by hash
),

requests as (select hash, list(target order by rowid) as pull_requests from derived.pull_requests group by hash),

issues as (
    select hash, list(target order by target) as issues
    from staging.issue_mentions semi join chosen using (hash) group by hash
),

tasks as (
    select entity_mentions.hash, list({'id': entities.entity_id, 'path': path} order by entities.entity_id) as tasks
    from staging.entity_mentions
    join derived.entities using (entity_key)
    where is_in_subject or closes or has_line
    group by entity_mentions.hash
),

authors as (
    select hash, list(person order by is_co_author, person) as authors
    from staging.authorships($hashes)
    join derived.persons using (name, email)
    where not is_bot and person is not null
    group by hash
),

tested as (select count(distinct hash) from raw.file_changes semi join derived.landings using (hash) where adds_test),

reverted as (select hash, list(earlier_hash) as reverts from query_table($reverts) group by hash)

select
    hash, parents, bare_title as title, type, category, confidence, is_breaking, first_copy,
    body, advisories,
    coalesce(pull_requests, []) as pull_requests,
    is_security or (is_merge and is_from_private_fork) as is_security,
    coalesce(is_routine, false) as is_routine,
    coalesce(code_lines, 0) as code_lines,
    coalesce(touches_source, false) as touches_source,
    coalesce(edits_code, false) as edits_code,
    coalesce(shows_outside, false) or (from tested) < rules.least_commits_of_a_habit() as may_show_to_users,
    coalesce(issues.issues, []) as issues,
    coalesce(tasks, []) as tasks,
    coalesce(authors, []) as authors,
    coalesce(reverts, []) as reverts
from chosen
join staging.commits using (hash)
join derived.messages using (hash)
join staging.verdicts_with_copies using (hash)
left join requests using (hash)
left join changes using (hash)
left join issues using (hash)
left join tasks using (hash)
left join authors using (hash)
left join reverted using (hash)
order by rank, hash

-- name: package_names
select series, list(distinct package) from derived.releases join derived.tagged_manifests using (name)
where package != '' and (folder is not null or not is_private)
group by series

-- name: known_files
-- The given paths that exist somewhere in history, and every manifest that the root folder has had.
select path
from derived.paths
where staging.is_among(path, $paths) or not contains(path, '/') and regexp_matches(path, $manifest_pattern)

-- name: edits
select hash, path, old_path, blob, old_blob, added_notes
from raw.file_changes
semi join (from derived.paths where regexp_matches(path, $pattern) and role not in ('vendored', 'example')) using (path)
where staging.is_among(hash, $hashes) and not is_submodule
order by path

-- name: changelog_items
select hash, path, text, heading, version, is_new
from raw.changelog_entries
semi join (from derived.paths where role not in ('vendored', 'test', 'example')) using (path)
where staging.is_among(hash, $hashes)
order by changelog_entries.rowid

-- name: roles_in_folders
select hash, folder, list(distinct role)
from (
    select hash, role, unnest(staging.folders_around(path)) as folder
    from staging.changed_paths
    join derived.paths using (path)
    where staging.is_among(hash, $hashes)
)
where staging.is_among(folder, $folders)
group by hash, folder

-- name: in_no_release
select hash from derived.landings anti join derived.commit_numbers using (hash)

-- name: features
select hash, feature, grouped_by = 'scope' from staging.grouping_of($hashes)

-- name: unknown_folders
select series, folder
from derived.package_settings
where folder != '' and not exists (from derived.paths where staging.is_below(path, folder))
order by series
