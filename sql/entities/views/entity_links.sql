-- entity_links: One row per link from an entity at HEAD, made by an attribute or by an id under a heading.
-- grain: entity_key, relation, field, target
-- relation: depends_on, blocks, part_of, implements, supersedes, superseded_by or mentions.
-- field: The attribute or heading, as written.
-- target: What it names, as written. A range gives a row for each id in it.
-- target_key: The key of the entity that is meant, which may have had that id earlier. NULL if nothing matches.
-- target_id: That entity's latest id. NULL if nothing matches.
create view entity_links as
with current_parts as (
    from staging.entity_parts semi join (from derived.entities where is_at_head) using (entity_key) where is_latest
)

from staging.links_of('current_parts');
