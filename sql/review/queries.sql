-- The first four statements select what most others of a review take as $ancestors, $past_changes and $touched.

-- name: ancestors
-- The base and its ancestors, each with its age in days when the base was made. A change with no base has none.
select hash, rank, person, is_routine, date, (max(rank) over () - rank) / 86400e6 as age_days
from staging.commits
semi join staging.ancestors(coalesce($base::varchar, (select min(hash) from derived.commits))) using (hash)
where $base is not null

-- name: with_merged
-- Adds the history of a commit that is being merged to $ancestors.
from query_table($ancestors)
union all
select
    hash, rank, person, is_routine, date,
    greatest((select max(rank) from query_table($ancestors)) - rank, 0) / 86400e6
from staging.commits
semi join staging.ancestors($merged::varchar) using (hash)
anti join query_table($ancestors) using (hash)

-- name: past_changes
-- Each change to a file in that history. `base_path` is where the base has the file, or NULL if it has been deleted.
with changes as materialized (from staging.lineage($ancestors)),

files as (
    select file_key, arg_max_null(case when change != 'deleted' then path end, (rank, hash)) as base_path
    from changes
    group by file_key
),

unfocused as (select hash from changes group by hash having count(*) > rules.most_files_changed_together())

select hash, rank, file_key, path, change, additions, deletions, base_path, hash not in (from unfocused) as is_focused
from changes
join files using (file_key)

-- name: touched
-- The files of the change under review, each with the key of its history.
with entries as (
    select
        unnest($path::varchar[]) as path, unnest($old_path::varchar[]) as old_path,
        unnest($change::varchar[]) as change, unnest($old_blob::varchar[]) as old_blob,
        unnest($blob::varchar[]) as blob,
        unnest($role::varchar[]) as role, unnest($is_code::boolean[]) as is_code
),

keys as (
    select path as old_path, arg_max(file_key, (rank, hash)) as file_key
    from query_table($past_changes)
    where path in (select old_path from entries where change != 'added')
    group by path
)

select entries.*, file_key from entries left join keys using (old_path)

-- name: roles
select path, role from query_table($touched)

-- name: files
with changes as (
    select distinct file_key, hash, fix_key, age_days <= 365 as is_recent
    from query_table($past_changes)
    semi join query_table($touched) using (file_key)
    join query_table($ancestors) using (hash)
    left join staging.fix_keys using (hash)
    where not is_routine
),

counts as (
    select
        path, change, role,
        count(hash) as commit_count, count(hash) filter (is_recent) as recent_commit_count,
        count(distinct fix_key) as fix_count, count(distinct fix_key) filter (is_recent) as recent_fix_count
    from query_table($touched)
    left join changes using (file_key)
    group by path, change, role
)

select
    path, change, commit_count, fix_count, recent_fix_count,
    role = 'source' and rules.is_fragile(recent_fix_count, recent_commit_count) as is_fragile
from counts
order by is_fragile desc, role != 'source', recent_fix_count desc, fix_count desc, commit_count desc, path

-- name: has_a_release
select exists (from releases where hash in (select unnest($hashes::varchar[])) and not is_prerelease)

-- name: may_concern_entities
select exists (from derived.entities)
    or exists (from query_table($touched) where change = 'added' and role != 'source')

-- name: fixed_functions
with changes as materialized (from staging.function_lineage semi join query_table($ancestors) using (hash)),

touched_functions as (
    select touched.path, name, arg_max(function_key, (rank, hash)) as function_key
    from (select unnest($functions::struct(path varchar, name varchar)[], recursive := true))
    join query_table($touched) as touched using (path)
    join changes using (file_key, name)
    group by all
),

fixing_commits as (
    select touched_functions.path, touched_functions.name, hash, subject, rank
    from touched_functions
    join changes using (function_key)
    join staging.fix_keys using (hash)
    join raw.commits using (hash)
    qualify row_number() over (
        partition by touched_functions.path, touched_functions.name, fix_key order by rank, hash
    ) = 1
)

select path, name, list({'hash': hash, 'subject': subject} order by rank desc, hash) as fixes
from fixing_commits
group by path, name
order by len(fixes) desc, path, name
