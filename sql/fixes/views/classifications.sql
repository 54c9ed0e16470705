-- classifications: One row per commit, on all refs: whether it fixes a bug, and why we think so.
-- grain: hash
-- is_fix: Whether the category is fix.
-- category: fix, feature, merge, revert, format, refactor, dependencies, ci, release, docs, test or other.
-- confidence: How likely the verdict is to be right, from 0 to 1. 0.8 or more is high.
-- reason: The evidence, in a few words.
-- is_breaking: Whether its message declares a breaking change, as with feat!: or a BREAKING CHANGE line.
-- fix_chance: From 0 to 1: how likely it is to be a fix, whatever its category. Choose your own threshold with it.
-- is_security: Whether it fixes a vulnerability.
create view classifications as
select hash, category = 'fix' as is_fix, category, confidence, reason, is_breaking, fix_chance, is_security
from staging.verdicts
join derived.messages using (hash);
