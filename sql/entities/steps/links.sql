-- The links that some versions make, each with the entity that it means.
-- `parts` is the name of a table with rows of staging.entity_parts.
create macro staging.links_of(parts) as table
with written as (
    select entity_key, path, place, attributes, unnest(links, recursive := true) from query_table(parts)
),

links as materialized (
    select distinct
        entity_key, entity_id, entity_type, written.path, written.place, relation, field,
        map_contains(written.attributes, field) as is_attribute,
        unnest(rules.ids_in(target)) as target
    from written
    join staging.entities using (entity_key)
),

-- A record names its siblings, and then those of its list, without their prefix. A path names its file or folder.
readings as (
    select
        entity_key, path, entity_type, target, generate_subscripts(names, 1) as reading,
        rules.plain_name(unnest(names)) as name
    from (
        select distinct entity_key, path, entity_type, target, [
            case when place != '' then regexp_replace(entity_id, '[^./]*$', '') || target end,
            case when place != '' then regexp_replace(entity_id, '[^/]*$', '') || target end,
            target,
            case when contains(target, '/') or regexp_matches(target, '\.[A-Za-z]+$')
                then regexp_extract(target, '([^/]+?)(?:/(?i:readme|spec|index|kep))?(?:\.[A-Za-z]+)?/?$', 1) end
        ] as names
        from links
    )
),

-- Of those that once had an id, the last is meant, and among equals a neighbour.
matches as (
    select
        readings.entity_key,
        target,
        unnest(arg_min(
            {'target_key': target_key, 'target_id': other.entity_id},
            (
                remoteness > 1, reading, not other.is_at_head, remoteness,
                case remoteness when 1 then -last_rank end, other.path != readings.path,
                parse_dirpath(other.path) != parse_dirpath(readings.path), other.entity_type != readings.entity_type,
                rules.is_archived(other.path), target_key
            )
        ))
    from readings
    join (select * rename (entity_key as target_key) from derived.entity_names) using (name)
    join staging.entities as other on other.entity_key = target_key
    where target_key != readings.entity_key or remoteness = 0
    group by readings.entity_key, target
)

select entity_key, entity_id, entity_type, relation, field, target, target_key, target_id
from links
left join matches using (entity_key, target)
-- What matches nothing is kept if it was surely meant as an id, and not as a file or a page's section.
where target_key is distinct from entity_key and (
    target_key is not null
    or (rules.is_ticket(target) and not regexp_matches(target, '^[A-Z][a-z]'))
    or (is_attribute and relation != 'mentions' and (relation = 'depends_on' or regexp_matches(target, '\d')))
)
group by all;
