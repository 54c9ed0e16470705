-- The entities that the messages of reachable commits name.
create view staging.entity_mentions as
with bearers as materialized (
    select name, entity_key, entity_id, remoteness, count(*) over (partition by name) > 1 as is_shared
    from (
        select name, entity_key, remoteness from derived.entity_names where remoteness < 2
        union
        select name, entity_key, remoteness from staging.nearest_names where bearer_count = 1
    )
    join derived.entities using (entity_key)
),

tenures as (
    select entity_key, plain_id as name, min(rank) as first_rank, list(hash) as changed_by
    from derived.entity_steps
    semi join (from bearers where is_shared) using (entity_key)
    join derived.commits using (hash)
    group by all
),

-- Of the entities that have had one id, a commit means one that it changes, or else one that had it by then.
meant as (
    select hash, entity_key, entity_id, closes, is_in_subject, has_line
    from derived.named_ids
    join bearers using (name)
    join derived.commits using (hash)
    left join tenures using (entity_key, name)
    qualify 1 = rank() over (
        partition by hash, name
        order by list_contains(changed_by, hash) desc, first_rank <= commits.rank desc, remoteness
    )
)

select
    hash, entity_key, entity_id,
    bool_or(closes) as closes, bool_or(is_in_subject) as is_in_subject, bool_or(has_line) as has_line
from meant
group by all;

-- The issues that they name. What looks like a ticket may be an entity's id, and is then no issue.
create view staging.issue_mentions as
select hash, target, closes from derived.issues anti join derived.entity_names on name = as_an_id;
