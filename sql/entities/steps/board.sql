-- Whether each field has its value, in any case. A list has each of its items, and the state counts as a field.
create macro staging.has_values(attributes, entity_state, fields, wanted) as false not in [
    true in [
        lower(entry.key) = lower(field) and lower((wanted::varchar[])[position]) in [
            lower(entry.value)] || string_split(lower(entry.value), ', ')
        for entry in map_entries(attributes) || [{'key': 'state', 'value': coalesce(entity_state, '')}]
    ]
    for field, position in fields::varchar[]
];

-- What needs attention comes first, and ids are in the order of their numbers.
create macro staging.board_order(state, is_archived, entity_type, entity_id) as (
    is_archived,
    list_position(['active', 'blocked', 'open', null, 'done', 'dropped'], state),
    entity_type,
    regexp_extract(lower(entity_id), '^\D*'),
    [try_cast(number as bigint) for number in regexp_extract_all(entity_id, '\d+')],
    entity_id
);

-- For each entity with dependencies, those that are not over. `links` is the name of a table like entity_links,
-- and `states` of one with entity_key and state.
create macro staging.blockers(links, states) as table
with dependencies as (
    select entity_key as waiter, target_key as blocker, coalesce(target_id, target) as blocker_id
    from query_table(links)
    where relation = 'depends_on'
    union
    select target_key, entity_key, entity_id from query_table(links) where relation = 'blocks'
)

select
    waiter as entity_key,
    coalesce(list(blocker_id order by blocker_id) filter (state is null or state not in ('done', 'dropped')), [])
        as unfinished
from dependencies
left join query_table(states) on entity_key = blocker
group by waiter;
