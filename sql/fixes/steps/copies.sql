-- Each commit's verdict, with its group of copies. `first_copy` is the commit itself if it has no copies. `fix_key` is
-- the first of the copies that is a fix, and NULL for a commit that is not a fix.
create view staging.verdicts_with_copies as
with copies as (
    select
        hash, first_copy,
        arg_min(hash, (landed_by is null, rank, hash)) filter (category = 'fix') over (partition by first_copy)
            as first_fix
    from derived.copy_groups
    join derived.commits using (hash)
    join staging.verdicts using (hash)
    left join derived.landings using (hash)
)

select
    verdicts.*,
    coalesce(first_copy, hash) as first_copy,
    case when category = 'fix' then coalesce(first_fix, hash) end as fix_key
from staging.verdicts
left join copies using (hash);

-- The fixes. Count their keys to count each once.
create view staging.fix_keys as select * exclude (category) from staging.verdicts_with_copies where category = 'fix';

-- Each of some commits with all its copies, itself included. `commits` is the name of a table of hashes.
create macro staging.copies_of(commits) as table
select hash, hash as copy from query_table(commits)
union
select own.hash, other.hash
from derived.copy_groups as own
semi join query_table(commits) using (hash)
join derived.copy_groups as other using (first_copy);

-- Like staging.copies_of, but also with the commits that carry a copy among other changes (see staging.carriers).
create macro staging.copies_and_carriers_of(commits) as table
with copies as materialized (from staging.copies_of(commits))

select hash, copy as form from copies
union
select copies.hash, carrier from copies join staging.carriers on carriers.hash = copy;
