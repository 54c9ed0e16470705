-- Whether an entity has the value `wanted[i]` in each attribute `fields[i]`, ignoring case. An attribute that is a list
-- matches any of its items. The entity's state can be asked for as the attribute "state".
create macro staging.has_values(attributes, entity_state, fields, wanted) as false not in [
    true in [
        lower(entry.key) = lower(field) and lower((wanted::varchar[])[position]) in [
            lower(entry.value)] || string_split(lower(entry.value), ', ')
        for entry in map_entries(attributes) || [{'key': 'state', 'value': coalesce(entity_state, '')}]
    ]
    for field, position in fields::varchar[]
];

-- The board's sort key. States that need attention come first, and ids sort by number: T-2 comes before T-10.
create macro staging.board_order(state, is_archived, entity_type, entity_id) as (
    is_archived,
    list_position(['active', 'blocked', 'open', null, 'done', 'dropped'], state),
    entity_type,
    regexp_extract(lower(entity_id), '^\D*'),
    [try_cast(number as bigint) for number in regexp_extract_all(entity_id, '\d+')],
    entity_id
);

-- For each entity that has dependencies, the ids of those that are neither done nor dropped. `links` names a table like
-- entity_links, and `states` names a table with the columns entity_key and state.
create macro staging.blockers(links, states) as table
with dependencies as (
    select entity_key as dependent_key, target_key as blocker_key, coalesce(target_id, target) as blocker_id
    from query_table(links)
    where relation = 'depends_on'
    union
    select target_key, entity_key, entity_id from query_table(links) where relation = 'blocks'
)

select
    dependent_key as entity_key,
    coalesce(list(blocker_id order by blocker_id) filter (state is null or state not in ('done', 'dropped')), [])
        as unfinished
from dependencies
left join query_table(states) on entity_key = blocker_key
group by dependent_key;
