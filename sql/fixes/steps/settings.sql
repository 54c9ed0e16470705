-- The commits that the settings name by their hashes.

-- The commits that each abbreviated hash matches. Every hash has at least four digits, so those allow a fast equi-join.
create view staging.hash_prefix_matches as
select distinct prefix, hash
from derived.named_commits
join derived.commits on left(hash, 4) = left(prefix, 4) and starts_with(hash, prefix);

-- The hashes that match exactly one commit. Ambiguous hashes are ignored.
create view staging.named_commits as
select prefix, min(hash) as hash from staging.hash_prefix_matches group by prefix having count(*) = 1;

create view staging.corrections as
select distinct hash, is_fix from derived.fix_corrections join staging.named_commits using (prefix);

-- The entries of `fixes.causes` and `fixes.copies`. A cause that is newer than its fix is a mistake in the settings. It
-- is ignored, because it would make releases that have the bug look unaffected.
create view staging.stated_links as
select setting, prefix, other_prefix, own.hash, other.hash as other_hash
from derived.stated_links
join (from staging.named_commits join derived.commits using (hash)) as own using (prefix)
join (
    select prefix as other_prefix, hash, rank from staging.named_commits join derived.commits using (hash)
) as other using (other_prefix)
where setting != 'fixes.causes' or other.rank < own.rank;
