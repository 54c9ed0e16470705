-- The words for a relation, as seen from the entity that makes the link or, if `is_incoming`, from its target.
create macro rules.relation_wording(relation, is_incoming) as case
    when not is_incoming then replace(relation, '_', ' ')
    when relation = 'depends_on' then 'blocks'
    when relation = 'blocks' then 'depends on'
    when relation = 'part_of' then 'has the part'
    when relation = 'implements' then 'implemented by'
    when relation = 'supersedes' then 'superseded by'
    when relation = 'superseded_by' then 'supersedes'
    else 'mentioned by'
end;

-- The outgoing and incoming links of the entity with the key `wanted`, all worded from its point of view. `all_links`
-- names a table like entity_links.
create macro staging.links_around(wanted, all_links) as table
with own_links as materialized (from query_table(all_links) where wanted in (entity_key, target_key)),

sides as (
    select
        rules.relation_wording(relation, false) as relation, target_key as entity_key,
            coalesce(target_id, target) as other_id
    from own_links
    where entity_key = wanted
    union
    select rules.relation_wording(relation, true), entity_key, entity_id from own_links where target_key = wanted
)

select
    relation,
    other_id,
    title,
    case when is_at_head then status when not is_at_head then 'deleted' end as status
from sides
left join staging.entities using (entity_key)
order by starts_with(relation, 'mention'), relation, len(other_id), other_id;
