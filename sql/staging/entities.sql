-- Every entity that HEAD's history has had, with its latest version.
create view staging.entities as
select
    entity_key,
    entity_id,
    type as entity_type,
    is_at_head,
    hash,
    path,
    title,
    map(attribute_names, attribute_values) as attributes,
    nullif(attribute_values[list_position(attribute_names, 'status')], '') as status,
    criteria_texts,
    criteria_checked,
    resolution
from derived.entities
join raw.entity_versions using (hash, path);

create view staging.entity_timeline as
select
    entity_key,
    entity_id,
    entity_type,
    row_number() over (
        partition by entity_key
        order by step, list_position(['created', 'renamed', 'attributes', 'criteria', 'resolution'], kind)
    ) as position,
    hash,
    to_timestamp(author_time) as date,
    nullif(people.name, '') as author,
    subject,
    path,
    kind,
    attribute_changes,
    criteria_changes
from derived.entity_steps
join raw.entity_events using (hash, path)
join (select entity_key, entity_id, entity_type from staging.entities) using (entity_key)
join raw.commits using (hash)
join derived.people on written_name = commits.author and written_email = commits.author_email;

create macro staging.without_state(changes) as
    list_transform(changes, lambda change: {'text': change.text, 'action': change.action});
