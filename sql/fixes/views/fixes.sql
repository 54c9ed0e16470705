-- fixes: One row per commit that fixes a bug, on all refs. Lists and counts are NULL where git cannot
--     tell the changes.
-- grain: hash
-- parent_hash: The first parent, which still has the bug. NULL for a root.
-- files: The implementation that it changes: source files whose code changes, or if there are none, its
--     configuration and other files. Vendored code that it patches counts as source.
-- test_files: Its files with the role test.
-- doc_files: Its files with the role doc.
-- hunk_count: The hunks in files.
-- additions: The lines added in files.
-- deletions: The lines deleted in files.
-- adds_test: Whether it adds a test, inside a source file too, or makes a test file grow.
-- reason: The evidence, in a few words.
-- confidence: From 0 to 1: the share of such verdicts that are right. 0.8 or more is high.
-- duplicate_of: The original of a fix that was cherry-picked, rebased or backported: its first copy on HEAD, or else
--     the oldest. NULL for the original itself.
-- fix_key: The same for all copies of one fix. Count these to count each fix once.
-- is_security: Whether it fixes a vulnerability.
-- advisories: The advisories that a security fix answers, such as CVE-2031-1234, in order. Empty if it names none.
create view fixes as
with candidates as materialized (from staging.fix_keys),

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
        bool_or(adds_test) as adds_test
    from staging.parts_of_commits('candidates')
    group by hash
)

select
    hash,
    parents[1] as parent_hash,
    date,
    subject,
    author,
    author_email,
    files,
    test_files,
    doc_files,
    case when is_complete then hunk_count end as hunk_count,
    case when is_complete then additions end as additions,
    case when is_complete then deletions end as deletions,
    adds_test,
    reason,
    confidence,
    nullif(fix_key, hash) as duplicate_of,
    hash in (select hash from derived.landings) as on_head,
    fix_key,
    is_security,
    advisories
from candidates
join staging.commits using (hash)
left join totals using (hash);
