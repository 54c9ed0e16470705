-- What `show` lists about any set of commits. Each kind of thing has a file of its own here, in which $key names the
-- thing and the statement `pick` selects the commits that it is about. All counts and lists are then made from the
-- same rows, so they cannot differ.

-- name: with_verdicts
-- The picked commits, with what the lists need. The other statements take these rows as $commits.
select
    hash, rank, date, person, subject, category, confidence, reason, first_copy, fix_key,
    nullif(first(hash) over (partition by first_copy order by hash != first_copy, rank, hash), hash) as copy_of
from staging.commits
semi join query_table($picked) using (hash)
join staging.verdicts_with_copies using (hash)

-- name: commits
select hash, date, person, category, subject, copy_of from query_table($commits) order by rank desc, hash

-- name: fixes
select hash, date, subject, reason
from query_table($commits)
where category = 'fix'
qualify row_number() over (partition by fix_key order by hash != fix_key, rank, hash) = 1
order by rank desc, hash

-- name: people
select person, count(*) as commit_count, max(date) as last_date, last_active
from query_table($commits)
join staging.last_activity using (person)
group by person, last_active
order by commit_count desc, person

-- name: folders
select coalesce(staging.folder(path), '.') as folder, count(distinct hash) as commit_count
from staging.code_changes
semi join query_table($commits) using (hash)
group by folder
order by commit_count desc, folder

-- name: tasks
select entity_id, status, title, count(*) as commit_count
from (select entity_key, hash from entity_commits where relation = 'built')
join query_table($commits) using (hash)
join staging.entities using (entity_key)
group by entity_key, entity_id, status, title
order by max(rank) desc, entity_id

-- name: releases
with members as (select '' as key, hash from query_table($commits))

select release, released_at from staging.first_releases_of_all('members') order by released_at, release

-- name: suspects
-- The suspects of the given commits, and those of the later fixes that may suspect one of them. Asking for both at
-- once halves the time that DuckDB spends on planning.
with causes as materialized (from staging.named_causes),

related as materialized (
    select hash
    from derived.touched_lines
    join derived.replayed_commits using (number)
    where coalesce(true_origin, origin) in (
        select number from derived.replayed_commits semi join query_table($commits) using (hash)
    )
    union
    select hash from causes where earlier_hash in (select hash from query_table($commits))
    union
    select hash from query_table($commits)
)

from staging.suspects_given('causes', 'related')

-- name: blaming_fixes
-- The later fixes whose best suspect is one of the given commits.
select hash, date, subject, max(confidence) as confidence
from query_table($suspects)
anti join query_table($commits) using (hash)
join staging.commits using (hash)
where earlier_hash in (select hash from query_table($commits)) and is_best
group by hash, date, subject, rank
order by rank desc, hash

-- name: is_at_head
select exists (from derived.head_files where path = $path)

-- name: names
-- All names that a mistyped one is compared with, for a suggestion.
select entity_id from derived.entities
union select name from derived.releases
union select path from derived.head_files
union select staging.folder(path) from derived.head_files where contains(path, '/')
union select person from derived.persons where person is not null
union select feature from staging.grouping
order by all
