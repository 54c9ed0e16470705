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

-- When, where and by whom each entity was written under an id that another has had too.
tenures as (
    select
        entity_key, plain_id as name, list(hash) as changed_by, list(merged_by) as branches,
        list(author_email) as authors, min(rank) as first_rank
    from derived.entity_steps
    semi join (from bearers where is_shared) using (entity_key)
    join derived.commits using (hash)
    join derived.landings using (hash)
    join raw.commits using (hash)
    group by entity_key, plain_id
),

-- Two branches may each give an id to a task, until one is renumbered. So a commit means the entity that its author
-- knew by that id: one that it changes, one from its own branch or its own author, or else the one that has it now.
meant as (
    select hash, entity_key, entity_id, closes, is_in_subject, has_line
    from derived.named_ids
    join bearers using (name)
    join derived.commits using (hash)
    join (select hash, author_email from raw.commits) using (hash)
    left join derived.landings using (hash)
    left join tenures using (entity_key, name)
    qualify 1 = rank() over (
        partition by hash, name
        order by
            list_contains(changed_by, hash) desc,
            list_contains(branches, merged_by) is true desc,
            first_rank <= rank desc,
            list_contains(authors, author_email) desc,
            remoteness,
            first_rank desc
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
