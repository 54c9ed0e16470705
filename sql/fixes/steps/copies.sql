-- The commits that are the same change as another, cherry-picked, rebased or backported, each with the first of them
-- and the first that is a fix.
create view staging.copy_groups as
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

select hash, first_copy, arg_min(hash, (rank, hash)) filter (category = 'fix') over copies as first_fix
from (
    select reached.hash, arg_min(original, age) as first_copy
    from reached join shared on shared.hash = original group by all
)
join derived.commits using (hash)
join staging.verdicts using (hash)
window copies as (partition by first_copy);

-- Each commit's verdict and its place among its copies. One that has none is its own first. Only a fix has a key.
-- `groups` is the name of a table with the rows of staging.copy_groups, which a question may need several times.
create macro staging.judged_with(groups) as table
select
    verdicts.*,
    coalesce(first_copy, hash) as first_copy,
    case when category = 'fix' then coalesce(first_fix, hash) end as fix_key
from staging.verdicts
left join query_table(groups) using (hash);

create view staging.judged as with groups as (from staging.copy_groups) from staging.judged_with('groups');

-- The fixes. Count their keys to count each once.
create view staging.fix_keys as select * exclude (category) from staging.judged where category = 'fix';
