-- A file as it was in some commit.

-- name: touches
-- The commits that change the file, before and after $commit. On another branch the file may have any name that it has
-- had on HEAD. A later file at the same path counts too, since it may have some of the code.
with landed as materialized (from staging.file_lineage semi join staging.file_in($commit, $key) using (file_key))

select hash, path, date, is_routine, hash in (from staging.ancestors($commit::varchar)) as is_before
from (
    select hash, path from landed
    union
    select hash, path
    from raw.file_changes
    join derived.commits using (hash)
    where path = $key and rank > (select rank from derived.commits where hash = $commit)
    union
    select hash, path
    from raw.file_changes
    anti join derived.landings using (hash)
    where path = $key or path in (select path from landed)
)
join staging.commits using (hash)

-- name: pick
select distinct hash from query_table($touches) where is_before and not is_routine

-- name: facts
select
    $key as path,
    (select role from derived.paths where path = $key) as role,
    (select list(distinct path order by path) from query_table($touches) where is_before and path != $key)
        as other_paths,
    count(*) as commit_count,
    count(distinct fix_key) as fix_count,
    (select min(date) from query_table($touches) where is_before) as first_date,
    (select max(date) from query_table($touches) where is_before) as last_date
from query_table($commits)

-- name: later_fixes
-- The fixes to the file that HEAD has and $commit lacks. A fix that was backported to $commit is left out.
select hash, date, subject, reason
from staging.fix_keys
semi join (from query_table($touches) where not is_before) using (hash)
semi join derived.landings using (hash)
anti join query_table($commits) using (fix_key)
join staging.commits using (hash)
qualify row_number() over (partition by fix_key order by rank, hash) = 1
order by rank desc, hash

-- name: at_head
-- The file's successors at HEAD. When a file is split, git may follow one half to a new name while the other half keeps
-- the old name, so there can be two.
select path, blob
from derived.head_files
where path = $key or path in (select current_path from staging.file_in($commit, $key))
order by path != $key
