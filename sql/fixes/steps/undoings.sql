-- What each revert takes back. That of a merge also takes back the commits that the merge brought.
create view staging.undoings as
select distinct reverts.hash, unnest([earlier_hash, coalesce(landings.hash, earlier_hash)]) as earlier_hash
from staging.reverts
left join derived.landings on merged_by = earlier_hash;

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
