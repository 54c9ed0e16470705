-- A tag wins over a branch of the same name, as in git.
create macro staging.find_commit(revision) as (
    select coalesce(
        (
            select arg_min(hash, list_position(['head', 'other', 'tag', 'branch', 'remote'], kind))
            from refs
            where revision in (name, full_name) or 'refs/' || revision = full_name
        ),
        (
            select case when count(*) = 1 then any_value(hash) end
            from derived.commits
            where len(revision) >= 4 and starts_with(hash, lower(revision))
        )
    )
);

-- A commit on HEAD's first-parent line reaches just what had landed by then. So the walk, which is slow
-- in SQL, stops at that line.
create macro staging.ancestors(revision) as table
with recursive off_line as materialized (
    select hash, parents from derived.commits anti join (from derived.landings where merged_by is null) using (hash)
),

walked(hash) as (
    select coalesce(staging.find_commit(revision), error(concat('unknown or ambiguous revision: ', revision)))
    union
    select unnest(parents) from off_line semi join walked using (hash)
),

newest_on_line as (
    select max(rank) from derived.commits semi join walked using (hash) anti join off_line using (hash)
)

select hash from walked
union
select landings.hash
from derived.landings
join derived.commits as line on line.hash = landed_by
where line.rank <= (from newest_on_line);

-- What tells this ledger, as it is now, from any other.
create macro staging.stamp() as (select coalesce(max(epoch_us(observed_at)), 0) from raw.updates);
