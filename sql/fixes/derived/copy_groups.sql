-- name: tables
-- The commits that are the same change as another, cherry-picked, rebased or backported, each with the first of them.
create or replace table derived.copy_groups (hash varchar, first_copy varchar);

-- name: share_a_sign
with signs as not materialized (select hash, sign from derived.copy_signs union all from derived.run_signs)

select exists (
    select sign
    from signs
    where sign in (select sign from signs where hash in (select unnest($hashes)))
    group by sign
    having count(*) > 1
)

-- name: regroup
delete from derived.copy_groups;

insert into derived.copy_groups
with recursive signs as not materialized (from derived.copy_signs union all select *, null from derived.run_signs),

shared as materialized (
    select hash, (rank, hash) as age, sign, title,
        coalesce(merged_by, case when landed_by is not null then 'HEAD' end) as branch
    from signs
    semi join (select sign from signs group by sign having count(*) between 2 and rules.most_copies()) using (sign)
    join derived.commits using (hash)
    left join derived.landings using (hash)
),

-- One branch may make the same edit in two places, for two reasons. What it has again and again is a routine.
repeated as (
    select sign
    from shared
    where branch is not null
    group by sign, branch
    having min(title) != max(title) or count(*) > rules.most_copies_on_a_branch()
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

select reached.hash, arg_min(original, age) from reached join shared on shared.hash = original group by all
