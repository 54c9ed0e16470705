-- Each commit's verdict and its place among its copies. One that has none is its own first. Only a fix has a key: the
-- first of its copies that is a fix too.
create view staging.judged as
with copies as (
    select
        hash, first_copy,
        arg_min(hash, (rank, hash)) filter (category = 'fix') over (partition by first_copy) as first_fix
    from derived.copy_groups
    join derived.commits using (hash)
    join staging.verdicts using (hash)
)

select
    verdicts.*,
    coalesce(first_copy, hash) as first_copy,
    case when category = 'fix' then coalesce(first_fix, hash) end as fix_key
from staging.verdicts
left join copies using (hash);

-- The fixes. Count their keys to count each once.
create view staging.fix_keys as select * exclude (category) from staging.judged where category = 'fix';
