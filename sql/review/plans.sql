-- name: parts
-- The parts of entities as the change leaves them: those that it edits, and the others as the base has them.
with in_base as materialized (
    from staging.entity_parts
    join (select hash, rank from query_table($ancestors)) using (hash)
    qualify row_number() over (partition by entity_key, path, place order by rank desc, hash) = 1
),

superseded as (
    select entity_key, old_path as path, old_place as place, max(rank) as rank
    from in_base join raw.entity_versions using (hash, path, place)
    where (old_path, old_place) != (path, place)
    group by all
),

current_in_base as materialized (
    from in_base
    anti join superseded on (superseded.entity_key, superseded.path, superseded.place)
        = (in_base.entity_key, in_base.path, in_base.place) and superseded.rank > in_base.rank
    where blob is not null
),

edited as materialized (
    select unnest($edited::struct(
        path varchar, old_path varchar, old_place varchar, id varchar, edited_plain_id varchar, type varchar,
        title varchar, status varchar, old_status varchar, open_criteria varchar[], ticks boolean, is_deleted boolean
    )[], recursive := true)
),

keys as (
    select path as old_path, place as old_place, arg_max(entity_key, (coalesce(rank, 0), hash)) as entity_key,
        arg_max(precedence, (coalesce(rank, 0), hash)) as precedence
    from derived.entity_steps
    left join (select hash, rank from query_table($ancestors)) using (hash)
    group by path, place
)

select
    entity_key, coalesce(entity_key, id) as handle, id, edited_plain_id, type, title, status, old_status, open_criteria,
    ticks, {'precedence': precedence, 'path': path} as precedence
from edited left join keys using (old_path, old_place)
where not is_deleted

union all by name

select
    entity_key, entity_key as handle, type, title, status, status as old_status, false as ticks, precedence,
    [text for text, n in criteria_texts if not criteria_checked[n]] as open_criteria
from current_in_base
anti join edited on (edited.old_path, edited.old_place) = (current_in_base.path, current_in_base.place)

-- name: tied
-- The entities that the change works on, and the decisions behind its code. `handle` is an entity's key, or its id if
-- it is new and has no key yet.
with entities as materialized (
    select
        handle, any_value(entity_key) as entity_key,
        coalesce(any_value(entity_id), arg_min(id, precedence)) as entity_id,
        coalesce(any_value(plain_id), arg_min(edited_plain_id, precedence)) as plain_id,
        arg_min(type, precedence) as entity_type,
        arg_min(title, precedence) as title,
        arg_min_null(status, precedence) as status,
        arg_min_null(old_status, precedence) as old_status,
        flatten(list(open_criteria order by precedence)) as open_criteria,
        bool_or(ticks) as ticks
    from query_table($parts)
    left join derived.entities using (entity_key)
    group by handle
),

statuses as (select distinct status, entity_type from entities where status != old_status or old_status is null),

claims as (select unnest($claims::struct(name varchar, reason varchar)[], recursive := true)),

names as (
    select entity_key as handle, name from staging.nearest_names where bearer_count = 1
    union
    select handle, plain_id from entities
),

built as materialized (
    select handle, arg_min(reason, (tier, reason)) as reason, min(tier) as tier
    from (
        select handle, reason, 1 as tier from claims join names using (name)
        union all
        select handle, case when ticks then 'the change ticks its criteria' else 'the change sets its status' end, 2
        from entities
        left join staging.states_of('statuses') using (status, entity_type)
        where ticks or state in ('active', 'done') and old_status != status
    )
    group by handle
),

-- The entities that the touched code was written for. The next two steps find the decisions among them, and the
-- decisions that they link to.
builders as materialized (
    select entity_key, arg_max(touched.path, additions) as path, max(rank) as rank
    from entity_commits
    join query_table($past_changes) using (hash)
    join query_table($touched) as touched using (file_key)
    where role = 'source' and is_focused and (relation = 'built' or rules.is_decision(entity_type))
    group by entity_key
),

linking as materialized (
    from staging.entity_parts
    semi join builders using (entity_key)
    join (select hash, rank from query_table($ancestors)) using (hash)
    qualify rank() over (partition by entity_key order by rank desc, hash) = 1
),

behind as (
    select handle, arg_min(reason, (is_indirect, -rank, reason)) as reason, bool_and(is_indirect) as is_indirect,
        max(rank) as rank
    from (
        select entity_key as handle, 'it came with changes to ' || path as reason, false as is_indirect, rank
        from builders
        union all
        select target_key, format('{}, which changed {}, names it', entity_id, path), true, rank
        from staging.links_of('linking') join builders using (entity_key)
    )
    semi join (from entities where rules.is_decision(entity_type)) using (handle)
    anti join built using (handle)
    group by handle
    order by is_indirect, rank desc, handle
    limit 3
)

select
    entity_key, entity_id, entity_type, title, status, relation, reason,
    case when relation = 'builds' then open_criteria else [] end as open_criteria
from (
    select handle, 'builds' as relation, reason, tier from built
    union all
    select handle, 'behind', reason, 3 + is_indirect::integer from behind
)
join entities using (handle)
order by tier, entity_id
