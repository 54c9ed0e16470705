-- The commit that a ref's name or an abbreviated hash refers to, or NULL if that is unknown or ambiguous. As in git, a
-- tag wins over a branch of the same name.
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

-- A revision and all its ancestors. A recursive walk is slow in SQL, so it stops on reaching HEAD's first-parent line:
-- the ancestors of a commit on that line are exactly the commits that had landed by then.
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

-- A number that distinguishes this ledger, in its current state, from any other: the time of its last update.
create macro staging.stamp() as (select coalesce(max(epoch_us(observed_at)), 0) from raw.updates);
