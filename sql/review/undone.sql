-- name: files_with_history
select path from query_table($touched) where old_path in (select path from query_table($past_changes))

-- name: candidates
-- The implementation of the fixes and reverts that the change may take back. Only their text can tell.
with changed as materialized (
    select unnest(
        $fingerprints::struct(path varchar, removed integer[], written integer[], long integer[], checks integer[])[],
        recursive := true
    )
),

-- Each file of the change, and any that had its path before.
lives as materialized (
    select distinct past.file_key, touched.path as home
    from query_table($touched) as touched
    join query_table($past_changes) as past on past.path = touched.old_path
),

births as materialized (
    select hash as birth, home from lives join query_table($past_changes) using (file_key) where change = 'added'
),

-- A file's code may have been split off from any that lost lines when it came.
sources as materialized (
    select distinct hash as birth, file_key
    from query_table($past_changes)
    where deletions > 0 and hash in (select birth from births)
),

-- Lines are compared only where both sides have the same link: one file's key, or the commit that split a file off.
own_links as (select file_key as link, home from lives union select birth, home from births),

earlier_links as (select file_key as link, file_key from lives union select birth, file_key from sources),

own_fingerprints as materialized (
    select link, home, fingerprint, is_removed, long.fingerprint is not null as is_long, checks.fingerprint is not null as is_a_check
    from (
        select path as home, unnest(removed) as fingerprint, true as is_removed from changed
        union all
        select path, unnest(written), false from changed
    )
    left join (select path as home, unnest(long) as fingerprint from changed) as long using (home, fingerprint)
    left join (select path as home, unnest(checks) as fingerprint from changed) as checks using (home, fingerprint)
    join own_links using (home)
),

fixes as materialized (
    select hash, category = 'fix' as is_fix, confidence >= $sure as is_sure, is_security
    from staging.verdicts
    where category in ('fix', 'revert')
),

earlier as materialized (
    select hash, rank, file_key, path, old_path, old_blob, blob, written_prints, removed_prints,
        len(written_prints) + len(removed_prints) as fingerprint_count, is_security
    from query_table($past_changes)
    semi join earlier_links using (file_key)
    join fixes using (hash)
    join raw.file_changes using (hash, path)
),

-- `is_removed` says what the change must do with a line to take it back.
earlier_fingerprints as materialized (
    select link, hash, path, file_key, fingerprint_count, (unnest(fingerprints) >> $neighbour_bits)::integer as fingerprint, is_removed
    from (
        select *, written_prints as fingerprints, true as is_removed from earlier
        union all
        select *, removed_prints, false from earlier
    )
    join earlier_links using (file_key)
),

-- The change removes lines that it wrote, or writes lines that it removed: a long one, or a good part. A short
-- check such as `if (result)` counts only within its own file.
sharing as materialized (
    select distinct hash, path, file_key, home
    from earlier_fingerprints
    join own_fingerprints using (link, fingerprint, is_removed)
    group by hash, path, file_key, home, link
    having bool_or(is_long) or count(*) >= 0.25 * any_value(fingerprint_count) or link = file_key and bool_or(is_a_check)
),

in_own_file as (
    select
        hash, earlier.path, home, sharing.hash is not null as shares_lines,
        (earlier.old_blob, earlier.blob) is not distinct from (touched.blob, touched.old_blob)
            and (earlier.blob is distinct from earlier.old_blob or home = coalesce(earlier.old_path, touched.old_path))
            as is_put_back,
        -- Fingerprints say nothing if a patch is long or only moves lines, or if the change's own lines were not read.
        coalesce(fingerprint_count, 0) = 0 or home not in (select path from changed) as is_unprinted,
        -- A line may have been edited again since its fix. So the latest are tried anyway, and where a check goes,
        -- all that are about security.
        row_number() over (partition by home order by rank desc, hash) <= 6
            or is_security and home in (select path from changed where checks != []) as is_worth_a_try
    from earlier
    join lives using (file_key)
    left join sharing using (hash, path, home)
    join query_table($touched) as touched on touched.path = home
    qualify is_put_back or shares_lines or touched.blob is not null and (is_unprinted or is_worth_a_try)
),

homes as materialized (
    select hash, path, home, true as is_own, is_put_back, is_put_back or shares_lines as is_likely from in_own_file
    union all
    select hash, path, home, false, false, true
    from sharing
    anti join lives using (file_key, home)
    union all
    select distinct hash, path, home, true, false, false
    from raw.merge_changes
    semi join fixes using (hash)
    semi join query_table($ancestors) using (hash)
    join (select distinct path, file_key from query_table($past_changes) semi join lives using (file_key)) using (path)
    join lives using (file_key)
),

chosen as materialized (select distinct hash from homes),

-- A fix that has neither code nor settings lies in whatever else it has but tests.
parts as (
    select hash, path
    from staging.parts_of_commits('chosen')
    qualify is_implementation
        or not bool_or(is_implementation) over (partition by hash)
            and (role != 'test' or bool_and(role = 'test') over (partition by hash))
)

select
    hash, path, old_blob, blob,
    coalesce(list(home order by not is_own, home) filter (home is not null), []) as own_homes,
    bool_or(is_put_back) is true,
    is_fix,
    is_sure,
    is_security,
    is_submodule is null as is_of_a_merge
from parts
join (
    select hash, path, old_blob, blob, is_submodule from raw.file_changes
    union all by name
    select hash, path, blob from raw.merge_changes
) using (hash, path)
join fixes using (hash)
left join homes using (hash, path)
where is_submodule is not true
group by hash, path, old_blob, blob, is_fix, is_sure, is_security, is_submodule
qualify bool_or(own_homes != []) over (partition by hash)
order by bool_or(bool_or(is_likely)) over (partition by hash) desc, hash, path

-- name: unknown_history
-- What keeps the ledger from knowing all fixes to the change's files.
select
    (select max(version) from raw.layers where name = 'changes') is distinct from $version,
    list(distinct hash[:7])
from raw.problems
semi join query_table($ancestors) using (hash)
where layer = 'changes' and kind != 'shallow_boundary' and (
    hash not in (select hash from raw.file_changes)
    or hash in (select hash from query_table($past_changes) semi join query_table($touched) using (file_key)
        where additions is null and problems.kind = 'missing_object' or change = 'added')
)

-- name: describe
with undone as materialized (select unnest($hashes::varchar[]) as hash),

tests as (
    select hash, list(base_path order by base_path) as tests
    from query_table($past_changes)
    semi join undone using (hash)
    semi join (from derived.paths where role = 'test') using (path)
    where base_path is not null
    group by hash
),

issues as (
    select hash, list(target order by not closes, target) as issues
    from staging.issue_mentions semi join undone using (hash)
    group by hash
)

select
    hash, subject, category, date, person, body, confidence, is_security, advisories,
    coalesce(issues, []) as issues, coalesce(tests, []) as tests
from undone
join staging.commits using (hash)
join staging.verdicts using (hash)
left join tests using (hash)
left join issues using (hash)
order by is_security desc, confidence >= $sure desc, rank desc, hash
