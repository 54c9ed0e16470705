-- The entities that the messages of reachable commits name.
create view staging.entity_mentions as
with name_holders as materialized (
    select name, entity_key, entity_id, remoteness, count(*) over (partition by name) > 1 as is_shared
    from (
        select name, entity_key, remoteness from derived.entity_names where remoteness < 2
        union
        select name, entity_key, remoteness from staging.nearest_names where bearer_count = 1
    )
    join derived.entities using (entity_key)
),

-- For each id that several entities have had: the commits, branches and authors that changed each entity while it had
-- that id.
id_histories as (
    select
        entity_key, plain_id as name, list(hash) as changed_by, list(merged_by) as branches,
        list(author_email) as authors, min(rank) as first_rank
    from derived.entity_steps
    semi join (from name_holders where is_shared) using (entity_key)
    join derived.commits using (hash)
    join derived.landings using (hash)
    join raw.commits using (hash)
    group by entity_key, plain_id
),

-- Two branches may give the same id to different tasks, until one is renumbered. A message then means the entity that
-- its author knew by that id. In order of preference, that is an entity which the commit changes, which its branch
-- changed, which already existed, which its author changed, or which has the id now.
meant as (
    select hash, entity_key, entity_id, closes, is_in_subject, has_line
    from derived.named_ids
    join name_holders using (name)
    join derived.commits using (hash)
    join (select hash, author_email from raw.commits) using (hash)
    left join derived.landings using (hash)
    left join id_histories using (entity_key, name)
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

-- The issues that the messages name. A name such as WORK-12 is left out if it is the id of an entity.
create view staging.issue_mentions as
select hash, target, closes from derived.issues anti join derived.entity_names on name = as_an_id;
