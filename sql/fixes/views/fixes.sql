-- fixes: One row per commit that fixes a bug, on all refs. Lists and counts are NULL where git cannot
--     tell the changes.
-- grain: hash
-- parent_hash: The first parent, which still has the bug. NULL for a root.
-- files: The implementation that it changes: source files whose code changes, or if there are none, its
--     configuration and other files. Vendored code that it patches counts as source.
-- test_files: Its files with the role test.
-- doc_files: Its files with the role doc.
-- hunk_count: The number of hunks in the files that the column files lists.
-- additions: The number of lines added in those files.
-- deletions: The number of lines deleted in those files.
-- adds_test: Whether it adds a test or makes the tests longer, in a test file or inside a source file.
-- reason: The evidence, in a few words.
-- confidence: How likely the verdict is to be right, from 0 to 1. 0.8 or more is high.
-- duplicate_of: The original of a fix that was cherry-picked, rebased or backported: its first copy on HEAD, or else
--     the oldest. NULL for the original itself.
-- fix_key: The same for all copies of one fix. Count these to count each fix once.
-- is_security: Whether it fixes a vulnerability.
-- advisories: The advisories that a security fix answers, such as CVE-2031-1234, in order. Empty if it names none.
create view fixes as
with candidates as materialized (from staging.fix_keys)

from staging.as_fixes('candidates');
