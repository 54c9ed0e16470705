-- The commits that are the same change as another, cherry-picked, rebased or backported, each with the first of them.
create view staging.copy_groups as
with recursive shared as materialized (
    select hash, (rank, hash) as age, sign, title,
        coalesce(merged_by, case when landed_by is not null then 'HEAD' end) as branch
    from derived.copy_signs
    semi join (select sign from derived.copy_signs group by sign having count(*) > 1) using (sign)
    join derived.commits using (hash)
    left join derived.landings using (hash)
),

-- One branch may make the same edit in two places, for two reasons.
repeated as (
    select sign from shared where branch is not null group by sign, branch having min(title) != max(title)
),

pairs as materialized (
    select distinct hash as later, earlier
    from (
        select hash, arg_min(hash, age) over (partition by sign) as earlier from shared anti join repeated using (sign)
    )
    where hash != earlier
),

reached(original, hash) as (
    select earlier, earlier from pairs where earlier not in (select later from pairs)
    union
    select original, other
    from reached
    join (select later as hash, earlier as other from pairs union all select earlier, later from pairs) using (hash)
)

select reached.hash, arg_min(original, age) as first_copy
from reached join shared on shared.hash = original group by all;

-- A commit without copies is its own first.
create view staging.copies as
select hash, coalesce(first_copy, hash) as first_copy from derived.commits left join staging.copy_groups using (hash);

-- The fixes. Count their keys to count each once.
create view staging.fix_keys as
select hash, first_copy as fix_key, confidence, reason
from staging.verdicts
join staging.copies using (hash)
where category = 'fix';
