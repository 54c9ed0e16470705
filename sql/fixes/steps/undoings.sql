-- What each revert takes back. That of a merge also takes back the commits that the merge brought.
create view staging.undoings as
with reverts as materialized (from staging.reverts),

-- Off HEAD, no table says what a merge brought. So both its sides are followed for a while.
sides as materialized (
    with recursive walk(merge, side, hash, distance) as (
        select hash, unnest([1, 2]), unnest(parents[:2]), 1
        from derived.commits
        semi join reverts on earlier_hash = commits.hash
        anti join derived.landings using (hash)
        where len(parents) > 1
        union all
        select merge, side, parents[1], distance + 1
        from walk join derived.commits using (hash)
        where distance < rules.most_commits_of_a_side()
    )

    from walk
),

brought as (
    select merged_by, hash from derived.landings where merged_by is not null
    union all
    select merge, hash from sides group by merge, hash having min(side) = 2
)

select distinct reverts.hash, unnest([earlier_hash, coalesce(brought.hash, earlier_hash)]) as earlier_hash
from reverts
left join brought on merged_by = earlier_hash;

-- Each commit with its reverts, the reverts of those, and so on. Every second one makes the change again.
create view staging.revert_chains as
with undoings as materialized (from staging.undoings)

from (
    with recursive chains(earlier_hash, hash, is_undoing) as (
        select earlier_hash, hash, true from undoings
        union
        select chains.earlier_hash, undoings.hash, not is_undoing
        from chains join undoings on undoings.earlier_hash = chains.hash
    )

    from chains
);
