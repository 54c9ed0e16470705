-- The commits that each revert undoes. Reverting a merge also undoes the commits that the merge brought in.
create view staging.undoings as
with reverts as materialized (from staging.reverts),

-- derived.landings covers only HEAD. For any other merge, both parents' first-parent lines are walked back some way,
-- and the commits found only on the second parent's side count as brought in.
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
        where distance < rules.most_commits_of_a_reverted_branch()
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

-- Each commit with its reverts, the reverts of those, and so on. `is_undoing` alternates along the chain, because
-- reverting a revert applies the change again.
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
