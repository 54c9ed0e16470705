-- Pairs each commit with the commits that contain its change among others (`carrier`). A copy of a merge, as made by
-- `cherry-pick -m 1`, carries every commit that the merge brought in. A squashed backport carries every original that
-- it names. A carrier does not count as a copy, or else all the commits that it carries would be copies of each other.
create view staging.carriers as
with parts as materialized (
    select landings.hash, first_copy
    from derived.landings
    join derived.copy_groups as merges on merges.hash = merged_by
),

-- If a merge is itself a copy of one of the commits that it brought in, its copies carry only that commit.
of_one_part as (select first_copy from parts semi join derived.copy_groups using (hash, first_copy))

select parts.hash, picks.hash as carrier
from parts
anti join of_one_part using (first_copy)
join derived.copy_groups as picks using (first_copy)
join derived.commits on commits.hash = picks.hash
where len(parents) = 1

union

select unnest([original, coalesce(landings.hash, original)]), originals.hash
from derived.originals
left join derived.landings on merged_by = original
where not is_alone;
