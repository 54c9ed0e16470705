-- The links written in some versions of parts, each resolved to the entity that it refers to. `parts` names a table
-- with rows of staging.entity_parts.
create macro staging.links_of(parts) as table
with written as (
    select entity_key, path, folder, place != '' as is_record, attributes, unnest(links, recursive := true)
    from query_table(parts)
),

links as materialized (
    select distinct
        entity_key, entity_id, entity_type, written.path, folder, relation, field,
        map_contains(written.attributes, field) as is_attribute, target, readings, is_surely_an_id
    from (select * rename (target as written) from written) as written
    join derived.link_targets using (entity_key, is_record, written)
    join staging.entities using (entity_key)
),

readings as (
    select entity_key, path, entity_type, target, generate_subscripts(readings, 1) as reading, unnest(readings) as name
    from (select distinct entity_key, path, entity_type, target, readings from links)
),

-- Picks the best match for each target. Ids win over short names, and entities at HEAD over deleted ones. Among former
-- holders of an id, the latest wins. Remaining ties go to the same file, the same folder and the same type.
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
-- A target that matches no entity is kept only if it was clearly meant as an id, and not as a file or a section.
where target_key is distinct from entity_key and (
    target_key is not null
    or is_surely_an_id
    or (is_attribute and relation != 'mentions' and (relation = 'depends_on' or regexp_matches(target, '\d')))
)
-- A document in an entity's folder often names sibling files, such as plan.md, even before they exist. Those are not
-- links to other entities.
and not (folder is not null and regexp_matches(target, '\.[A-Za-z]+$|/$') and (
    folder || '/' || target in (select path from derived.paths)
    or target_key is null and not regexp_matches(target, '\d|^\.\./')
))
group by all;
