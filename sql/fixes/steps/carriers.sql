-- A copy of a merge, as `cherry-pick -m 1` makes, carries each commit that the merge brought, and a squashed backport
-- each original that it names. They are not its copies, as they are no copies of each other.
create view staging.carriers as
with parts as materialized (
    select landings.hash, first_copy
    from derived.landings
    join derived.copy_groups as merges on merges.hash = merged_by
),

-- Where a merge is itself a copy of one of its parts, the group is about that part alone.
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
