-- Pairs each fix with the recent fixes whose lines of code it changes in the same file. Lines are matched by their
-- fingerprints. `changed` names a table with the rows of raw.file_changes, either all or those of some paths.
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

-- The time limit runs from the earlier fix's commit time. That is capped, because all the commits of an imported
-- history have the time of the import.
written as (
    select hash, path, blob, rank, on_head,
        least(commit_time, author_time + rules.most_seconds_until_committed()) as commit_time,
        unnest(written_prints) as fingerprint
    from changes
),

removed as (
    select hash, coalesce(old_path, path) as path, old_blob, rank, author_time, on_head,
        unnest(removed_prints) as fingerprint
    from changes
)

-- Every copy of the earlier fix wrote the same line. The copy on the same branch is chosen, or else the latest.
select distinct
    removed.hash,
    arg_max(written.hash, (written.blob = old_blob, written.on_head = removed.on_head, written.rank, written.hash))
        as earlier_hash
from removed
join written using (path, fingerprint)
where written.rank < removed.rank
    and author_time - commit_time <= rules.seconds_to_follow_up()
    and (written.on_head or not removed.on_head)
group by removed.hash, path, fingerprint;

-- The rows of the view fix_links. Links of the kind follows_up are complete only for the paths in `changed`.
-- `citations` names a table with rows of staging.citations. That view is slow to plan, so a caller that also needs it
-- can read it once and pass it in.
create macro staging.links_of_fixes(changed, citations) as table
select *, 'reverts' as kind from staging.reverts
union
from query_table(citations)
semi join (from staging.verdicts where category = 'fix') using (hash)
where kind != 'reverts'
union
select *, 'follows_up' from staging.follow_ups(changed);
