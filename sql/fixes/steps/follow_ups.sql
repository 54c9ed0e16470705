-- Each fix that changes a line of code which another fix wrote in the same file, at most 30 days before.
-- `changed` is the name of a table with the rows of raw.file_changes: all, or all that have some paths.
create macro staging.follow_ups(changed) as table
with changes as materialized (
    select hash, path, old_path, old_blob, blob, written_prints, removed_prints, rank, author_time, commit_time,
        hash in (select hash from derived.landings) as on_head
    from query_table(changed)
    semi join (from staging.verdicts where category = 'fix') using (hash)
    semi join (from derived.paths where role = 'source') using (path)
    join derived.commits using (hash)
    join (select hash, author_time, commit_time from raw.commits) using (hash)
    where edit = 'code'
),

-- A fix is there from when it was committed. But the commits of an imported history all have the time of the import.
written as (
    select hash, path, blob, rank, least(commit_time, author_time + 60 * 24 * 3600) as commit_time, on_head,
        unnest(written_prints) as fingerprint
    from changes
),

removed as (
    select hash, coalesce(old_path, path) as path, old_blob, rank, author_time, on_head, unnest(removed_prints) as fingerprint
    from changes
)

-- The copies of a fix all wrote the line. The one on the same branch is meant, and else the latest.
select distinct
    removed.hash,
    arg_max(written.hash, (written.blob = old_blob, written.on_head = removed.on_head, written.rank, written.hash))
        as earlier_hash
from removed
join written using (path, fingerprint)
where written.rank < removed.rank
    and author_time - commit_time <= 30 * 24 * 3600
    and (written.on_head or not removed.on_head)
group by removed.hash, path, fingerprint;

-- The rows of the view fix_links. Those of the kind follows_up are only whole for the paths that `changed` has.
-- `citations` is the name of a table with rows of staging.citations. That view is slow to plan, so a caller that also
-- needs it can read it once and pass it in.
create macro staging.links_of_fixes(changed, citations) as table
select *, 'reverts' as kind from staging.reverts
union
from query_table(citations)
semi join (from staging.verdicts where category = 'fix') using (hash)
where kind != 'reverts'
union
select *, 'follows_up' from staging.follow_ups(changed);
