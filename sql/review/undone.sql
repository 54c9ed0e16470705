-- name: files_with_history
select path from query_table($touched) where old_path in (select path from query_table($past_changes))

-- name: candidates
-- The implementation files of the fixes and reverts that the change may take back, as the fields of `EarlierFile`. Only
-- reading their patches can tell whether it does. `changed_path` is always a file of the reviewed change.
with changed as materialized (
    select unnest(
        $fingerprints::struct(path varchar, removed integer[], written integer[], long integer[], checks integer[])[],
        recursive := true
    )
),

-- The history of each file of the change, and that of any earlier file at the same path.
file_histories as materialized (
    select distinct past.file_key, touched.path as changed_path
    from query_table($touched) as touched
    join query_table($past_changes) as past on past.path = touched.old_path
),

creations as materialized (
    select hash as creating_commit, changed_path
    from file_histories
    join query_table($past_changes) using (file_key)
    where change = 'added'
),

-- A new file's code may have been split off from any file that lost lines in the commit that added it.
split_sources as materialized (
    select distinct hash as creating_commit, file_key
    from query_table($past_changes)
    where deletions > 0 and hash in (select creating_commit from creations)
),

-- A changed file is compared with an earlier file only if they share a link. A link is the key of a file's history, or
-- the hash of a commit that may have split one file off from the other.
changed_links as (
    select file_key as link, changed_path from file_histories
    union
    select creating_commit, changed_path from creations
),

earlier_links as (
    select file_key as link, file_key from file_histories
    union
    select creating_commit, file_key from split_sources
),

changed_fingerprints as materialized (
    select
        link, changed_path, fingerprint, is_removed,
        long.fingerprint is not null as is_long, checks.fingerprint is not null as is_a_check
    from (
        select path as changed_path, unnest(removed) as fingerprint, true as is_removed from changed
        union all
        select path, unnest(written), false from changed
    )
    left join (select path as changed_path, unnest(long) as fingerprint from changed) as long
        using (changed_path, fingerprint)
    left join (select path as changed_path, unnest(checks) as fingerprint from changed) as checks
        using (changed_path, fingerprint)
    join changed_links using (changed_path)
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

-- `is_removed` is true if the change must remove the line to take the fix back, and false if it must write it.
earlier_fingerprints as materialized (
    select
        link, hash, path, file_key, fingerprint_count,
        (unnest(fingerprints) >> $neighbour_bits)::integer as fingerprint, is_removed
    from (
        select *, written_prints as fingerprints, true as is_removed from earlier
        union all
        select *, removed_prints, false from earlier
    )
    join earlier_links using (file_key)
),

-- The earlier files whose added lines the change removes, or whose removed lines it writes. One long line is enough,
-- and so is a good share of the lines. A short check such as `if (result)` is enough only in the same file.
sharing_lines as materialized (
    select distinct hash, path, file_key, changed_path
    from earlier_fingerprints
    join changed_fingerprints using (link, fingerprint, is_removed)
    group by hash, path, file_key, changed_path, link
    having bool_or(is_long)
        or count(*) >= rules.least_share_of_reversed_lines() * any_value(fingerprint_count)
        or link = file_key and bool_or(is_a_check)
),

in_same_file as (
    select
        hash, earlier.path, changed_path, sharing_lines.hash is not null as shares_lines,
        (earlier.old_blob, earlier.blob) is not distinct from (touched.blob, touched.old_blob)
            and (earlier.blob is distinct from earlier.old_blob
                or changed_path = coalesce(earlier.old_path, touched.old_path))
            as is_put_back,
        -- Fingerprints say nothing if a patch is long or only moves lines, or if the change's own lines were not read.
        coalesce(fingerprint_count, 0) = 0 or changed_path not in (select path from changed) as lacks_fingerprints,
        -- A fix's lines may have been edited since, so that no fingerprint matches. So a file's latest fixes are always
        -- tried, and all its security fixes if the change removes a check.
        row_number() over (partition by changed_path order by rank desc, hash) <= rules.latest_fixes_always_read()
            or is_security and changed_path in (select path from changed where checks != []) as is_worth_a_try
    from earlier
    join file_histories using (file_key)
    left join sharing_lines using (hash, path, changed_path)
    join query_table($touched) as touched on touched.path = changed_path
    qualify is_put_back or shares_lines or touched.blob is not null and (lacks_fingerprints or is_worth_a_try)
),

file_pairs as materialized (
    select hash, path, changed_path, true as is_same_file, is_put_back, is_put_back or shares_lines as is_likely
    from in_same_file
    union all
    select hash, path, changed_path, false, false, true
    from sharing_lines
    anti join file_histories using (file_key, changed_path)
    union all
    select distinct hash, path, changed_path, true, false, false
    from raw.merge_changes
    semi join fixes using (hash)
    semi join query_table($ancestors) using (hash)
    join (select distinct path, file_key from query_table($past_changes) semi join file_histories using (file_key))
        using (path)
    join file_histories using (file_key)
),

chosen as materialized (select distinct hash from file_pairs),

-- If a fix changes neither code nor settings, its other files count as its implementation. Tests count only if it
-- changes nothing else.
implementation_files as (
    select hash, path
    from staging.files_of_commits('chosen')
    qualify is_implementation
        or not bool_or(is_implementation) over (partition by hash)
            and (role != 'test' or bool_and(role = 'test') over (partition by hash))
)

select
    hash, path, old_blob, blob,
    coalesce(list(changed_path order by not is_same_file, changed_path) filter (changed_path is not null), [])
        as changed_paths,
    bool_or(is_put_back) is true,
    is_fix,
    is_sure,
    is_security,
    is_submodule is null as is_of_a_merge
from implementation_files
join (
    select hash, path, old_blob, blob, is_submodule from raw.file_changes
    union all by name
    select hash, path, blob from raw.merge_changes
) using (hash, path)
join fixes using (hash)
left join file_pairs using (hash, path)
where is_submodule is not true
group by hash, path, old_blob, blob, is_fix, is_sure, is_security, is_submodule
qualify bool_or(changed_paths != []) over (partition by hash)
order by bool_or(bool_or(is_likely)) over (partition by hash) desc, hash, path

-- name: unknown_history
-- Why the ledger may not know all fixes to the change's files: whether the layer `changes` is outdated, and the commits
-- that could not be read in full.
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
