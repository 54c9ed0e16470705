-- fixes: One row per commit that fixes a bug, on all refs. Lists and counts are NULL where git cannot
--     tell the changes.
-- parent_hash: The first parent, which still has the bug. NULL for a root.
-- files: The implementation that it changes: source files whose code changes, or if there are none, its
--     configuration and other files.
-- test_files: Its files with the role test.
-- doc_files: Its files with the role doc.
-- hunk_count: The hunks in files.
-- additions: The lines added in files.
-- deletions: The lines deleted in files.
-- adds_test: Whether it adds a test, inside a source file too, or makes a test file grow.
-- reason: The evidence, in a few words.
-- confidence: From 0 to 1: about how often this kind of evidence is right. 0.8 or more is high.
-- duplicate_of: The first copy of a fix that was cherry-picked or rebased. NULL for that copy itself.
create view fixes as
with candidates as materialized (
    select hash, confidence, reason from classifications where is_fix
),

changes as (
    select
        hash, path, role, nature, hunk_count, additions, deletions, is_binary,
        (adds_test and role in ('source', 'test') or role = 'test' and additions > deletions) is true as adds_test,
        hash(path, coalesce(digest::varchar, concat(old_blob, '..', blob))) as fingerprint
    from staging.change_natures
    semi join candidates using (hash)

    union all by name

    select *, replace(role, 'source', 'code') as nature, role = 'test' and additions > deletions as adds_test
    from (select * exclude (blob) from raw.merge_changes where additions + deletions > 0)
    semi join candidates using (hash)
    join derived.paths using (path)
),

marked as (
    select
        *,
        nature = case when bool_or(nature = 'code') over (partition by hash) then 'code' else 'settings' end
            as is_implementation
    from changes
),

totals as (
    select
        hash,
        list_sort(coalesce(list(path) filter (is_implementation), [])) as files,
        list_sort(coalesce(list(path) filter (role = 'test'), [])) as test_files,
        list_sort(coalesce(list(path) filter (role = 'doc'), [])) as doc_files,
        bool_and(hunk_count is not null) filter (is_implementation) as is_complete,
        sum(hunk_count) filter (is_implementation)::bigint as hunk_count,
        sum(additions) filter (is_implementation)::bigint as additions,
        sum(deletions) filter (is_implementation)::bigint as deletions,
        bool_or(adds_test) as adds_test,
        bit_xor(fingerprint) filter (is_implementation) as fingerprint
    from marked
    group by hash
),

-- Copies change the same lines. Where a conflict altered them, `cherry-pick -x` still names the source.
described as materialized (
    select
        *,
        first(hash) over (partition by coalesce(fingerprint::varchar, hash) order by rank, hash) as first_copy,
        regexp_extract(body, 'cherry picked from commit (\w+)', 1) as picked_from
    from candidates
    join staging.commits using (hash)
    left join totals using (hash)
)

select
    fix.hash,
    fix.parents[1] as parent_hash,
    fix.date,
    fix.subject,
    fix.author,
    fix.author_email,
    fix.files,
    fix.test_files,
    fix.doc_files,
    case when fix.is_complete then fix.hunk_count end as hunk_count,
    case when fix.is_complete then fix.additions end as additions,
    case when fix.is_complete then fix.deletions end as deletions,
    fix.adds_test,
    fix.reason,
    fix.confidence,
    coalesce(nullif(fix.first_copy, fix.hash), nullif(source.first_copy, fix.hash)) as duplicate_of,
    fix.hash in (select hash from derived.landings) as on_head
from described as fix
left join (select hash, first_copy from described) as source on source.hash = fix.picked_from;
