-- name: candidates
with on_path as materialized (from staging.changes_below($path::varchar, $is_glob) where $path::varchar is not null),

-- A backport is on another branch, where the file may still have an earlier name.
touching as (
    select hash from on_path
    union
    select hash from raw.file_changes anti join derived.landings using (hash) where path in (select path from on_path)
),

-- A squashed backport names several commits. One that was reverted is missing again, until that is reverted too.
on_ref as materialized (
    from staging.ancestors(coalesce($missing_from::varchar, 'HEAD')) where $missing_from::varchar is not null
),

undone as materialized (from staging.reverts semi join on_ref using (hash)),

present as (
    select original as hash
    from (select hash, hash as original from on_ref union all select hash, original from derived.picks)
    semi join on_ref using (hash)
    where hash not in (select earlier_hash from undone where hash not in (select earlier_hash from undone))
),

on_ref_in_any_copy as (
    from present
    union all
    select hash from derived.copy_groups qualify bool_or(hash in (from present)) over (partition by first_copy)
    union all
    select hash from staging.carriers where carrier in (from present)
)

select fixes.*
from fixes
join staging.commits_in_window($since, $until, $hashes, $author) using (hash)
where confidence >= $confidence
    and (on_head or not $head_only)
    and (is_security or not $security)
    and ($path::varchar is null or hash in (from touching) or len([
        file for file in files || test_files || doc_files if staging.matches(file, $path::varchar, $is_glob)
    ]) > 0)
    and ($missing_from::varchar is null or hash not in (from on_ref_in_any_copy))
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

-- name: idle_corrections
select prefix, is_fix, count(hash) as match_count
from derived.fix_corrections
left join staging.correction_matches using (prefix, is_fix)
group by prefix, is_fix
having match_count != 1
order by prefix

-- name: other_paths
-- Another branch may have a file under another of its names.
select own.path, list(distinct other.path order by other.path)
from derived.file_stays as own
join derived.file_stays as other using (file_key)
where own.path in (select unnest($paths::varchar[])) and other.path != own.path
group by own.path

-- name: blaming_what_is_absent
-- The commits whose messages name the cause of their bug, which a ref does not have in any copy.
with on_ref as materialized (from staging.ancestors($ref::varchar)),

forms as (
    select hash as earlier_hash, bool_or(hash in (from on_ref)) over (partition by first_copy) as is_present
    from staging.judged
)

select hash
from staging.citations
join forms using (earlier_hash)
where kind = 'introduced_by'
group by hash
having not bool_or(is_present)
