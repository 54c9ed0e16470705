-- name: candidates
with on_path as materialized (from staging.changes_below($path::varchar, $is_glob) where $path::varchar is not null),

-- A backport is on another branch, where the file may still have an earlier name.
touching as (
    select hash from on_path
    union
    select hash from raw.file_changes anti join derived.landings using (hash) where path in (select path from on_path)
),

on_ref as materialized (
    from staging.ancestors(coalesce($missing_from::varchar, 'HEAD')) where $missing_from::varchar is not null
),

-- Everything from here to `needing_no_backport` is for --missing-from. The reverts are expanded to all copies
-- of the reverted commit, because a revert may name any of them.
reverts as materialized (
    select hash as revert, earlier_hash as hash from staging.undoings where $missing_from::varchar is not null
),

-- Which commits are reverted on the ref, and which on HEAD. A fix that the ref has reverted is missing there, unless
-- the revert was reverted too. A fix that HEAD has reverted is not worth backporting.
undoings as materialized (
    select earlier_hash, hash, unnest([
        case when hash in (from on_ref) then 'ref' end,
        case when hash in (select hash from derived.landings) then 'HEAD' end
    ]) as branch
    from (
        select revert as hash, copy as earlier_hash
        from reverts
        join staging.copies_of('reverts') using (hash)
        join derived.commits as later on later.hash = revert
        join derived.commits as earlier on earlier.hash = copy
        where earlier.rank < later.rank
    )
),

undone as materialized (
    select earlier_hash as hash, branch
    from undoings
    anti join (select earlier_hash as hash, branch from undoings) using (hash, branch)
),

present as materialized (select hash from on_ref anti join (from undone where branch = 'ref') using (hash)),

carried as (select hash from staging.carriers where carrier in (from present) union all from present),

-- The commits of which HEAD has reverted every copy.
reverted_on_head as (
    select hash
    from (from derived.landings where $missing_from::varchar is not null)
    left join derived.copy_groups using (hash)
    qualify bool_and(hash in (select hash from undone where branch = 'HEAD'))
        over (partition by coalesce(first_copy, hash))
),

-- The commits that need no backport.
needing_no_backport as materialized (from carried union all from reverted_on_head),

candidates as materialized (from staging.fix_candidates($everything::boolean))

select fixes.*, is_fix, fix_chance, candidates.reverts
from staging.as_fixes('candidates') as fixes
join (select hash, is_fix, fix_chance, reverts from candidates) as candidates using (hash)
join staging.commits_in_window($since, $until, $hashes, $author) using (hash)
where confidence >= $confidence
    and (on_head or not $head_only)
    and (is_security or not $security)
    and ($path::varchar is null or hash in (from touching) or len([
        file for file in files || test_files || doc_files if staging.matches(file, $path::varchar, $is_glob)
    ]) > 0)
    and ($missing_from::varchar is null or hash not in (select copy from staging.copies_of('needing_no_backport')))
order by rank desc, hash desc
limit $limit

-- name: scanned
-- A short hash has seven characters, or twelve where those are ambiguous.
with named as (
    select hash, left(hash, case when count(*) over (partition by left(hash, 7)) = 1 then 7 else 12 end) as short_hash
    from derived.commits
)

select hash, short_hash
from named
join staging.commits_in_window($since, $until, $hashes, $author) using (hash)
where not $head_only or hash in (select hash from derived.landings)
order by rank desc, hash desc

-- name: patched_files
-- The implementation's patch also has what it may need to build: settings, dependencies and generated code.
select hash, path, role
from (
    select hash, path from raw.file_changes
    union all select hash, path from raw.merge_changes where additions + deletions > 0
)
join derived.paths using (path)
where hash in (select unnest($hashes::varchar[])) and role not in ('doc', 'example', 'ci')

-- name: unmatched_hashes
select setting, prefix, count(hash) as match_count
from derived.named_commits
left join staging.hash_prefix_matches using (prefix)
group by setting, prefix
having match_count != 1
order by prefix, setting

-- name: causes_that_come_later
select prefix, other_prefix
from derived.stated_links as written
anti join staging.stated_links using (setting, prefix, other_prefix)
where prefix in (select prefix from staging.named_commits)
    and other_prefix in (select prefix from staging.named_commits)
order by prefix

-- name: skipped
-- All copies of the fixes that the setting backports.skipped keeps from a branch. "1.x", "origin/1.x" and
-- "refs/heads/1.x" all name the same branch.
with remotes as (
    select string_split(full_name, '/')[3] as remote from raw.refs where starts_with(full_name, 'refs/remotes/')
    union select 'origin'
),

spellings as (
    select unnest(['', 'refs/heads/', remote || '/', 'remotes/' || remote || '/', 'refs/remotes/' || remote || '/'])
        as opening
    from remotes
),

names as (select $branch[len(opening) + 1:] as name from spellings where starts_with($branch, opening)),

skipped as materialized (
    select hash
    from derived.skipped_backports
    join staging.named_commits using (prefix)
    where branch in (select opening || name from spellings, names)
)

select distinct copy from staging.copies_of('skipped')

-- name: other_paths
-- The other paths that each file has had through renames. Another branch may still have the file under one of them.
select own.path, list(distinct other.path order by other.path)
from derived.file_stays as own
join derived.file_stays as other using (file_key)
where own.path in (select unnest($paths::varchar[])) and other.path != own.path
group by own.path

-- name: with_cause_absent_from_ref
-- The commits whose messages name the commit that introduced the bug, where a ref has no copy of that commit. Such a
-- ref never had the bug.
with on_ref as materialized (from staging.ancestors($ref::varchar)),

forms as (
    select hash as earlier_hash, bool_or(hash in (from on_ref)) over (partition by first_copy) as is_present
    from staging.verdicts_with_copies
)

select hash
from staging.citations
join forms using (earlier_hash)
where kind = 'introduced_by'
group by hash
having not bool_or(is_present)
