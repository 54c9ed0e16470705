-- Each version of each part of an entity, with its parsed content. A part is one document or one record. Most entities
-- have one part, and an entity that is a folder has one for each of its documents.
create view staging.entity_parts as
select
    entity_key,
    hash,
    path,
    place,
    steps.blob,
    folder,
    {'precedence': precedence, 'path': path} as precedence,
    is_latest,
    type,
    case when not is_aside then title end as title,
    map(attribute_names, attribute_values) as attributes,
    nullif(attribute_values[list_position(attribute_names, 'status')], '') as status,
    case when is_aside then [] else criteria_texts end as criteria_texts,
    case when is_aside then [] else criteria_checked end as criteria_checked,
    folder is not null and not is_aside and criteria_checked != [] and rules.is_task_list(path) as is_task_list,
    resolution,
    case when is_aside then [] else links end as links
from derived.entity_steps as steps
join raw.entity_versions using (hash, path, place);

create macro staging.count_ticks(ticks) as len(list_filter(ticks, lambda is_checked: is_checked));

-- Each entity's title and checkbox counts, over the latest versions of all its parts.
create view staging.entity_checkboxes as
select
    entity_key,
    arg_min(title, precedence) as any_title,
    sum(len(criteria_checked))::bigint as criteria_count,
    sum(staging.count_ticks(criteria_checked))::bigint as checked_count,
    bool_or(is_task_list) as has_task_list
from staging.entity_parts
where is_latest
group by entity_key;

-- Maps statuses to states. The setting entities.states wins over the built-in words, and within that setting the
-- longest match wins. `statuses` names a table with the columns status and entity_type.
create macro staging.states_of(statuses) as table
with configured as (
    select status, arg_max(state, len(word)) as state
    from (select distinct status from query_table(statuses))
    join derived.state_words
        on lower(status) = lower(word)
        or starts_with(rules.status_words(status) || ' ', nullif(rules.status_words(word), '') || ' ')
    group by status
)

select status, entity_type, coalesce(state, rules.usual_state(rules.status_words(status), entity_type)) as state
from query_table(statuses)
left join configured using (status);

-- The state of each status that an entity has had.
create view staging.states as
with statuses as materialized (
    select distinct status, type as entity_type
    from (select distinct entity_key, status from staging.entity_parts where status is not null)
    join (select entity_key, type from derived.entities join raw.entity_versions using (hash, path, place))
        using (entity_key)
)

from staging.states_of('statuses');

-- Combines the parts of each entity into one row per snapshot: the status and attributes of the main part, the
-- checkboxes of all parts, and the resulting state. `parts` names a table like staging.entity_parts with the extra
-- column snapshot_key. The caller gives the same key to the parts that existed together, such as after one commit.
create macro staging.combine_parts(parts) as table
with summed as (
    select
        entity_key,
        snapshot_key,
        arg_min(title, precedence) as title,
        unnest(arg_min({'status': status, 'path': path, 'attributes': attributes}, precedence)),
        sum(len(criteria_checked))::bigint as criteria_count,
        sum(staging.count_ticks(criteria_checked))::bigint as checked_count,
        bool_or(is_task_list) as has_task_list
    from query_table(parts)
    group by entity_key, snapshot_key
)

select
    entity_key, entity_id, entity_type, title, status,
    rules.state(status, state, path, criteria_count, checked_count, has_task_list) as state,
    path, attributes, criteria_count, checked_count, snapshot_key
from summed
join (select entity_key, entity_id, entity_type from staging.entities) using (entity_key)
left join staging.states using (status, entity_type);

-- Every entity that HEAD's history has had, with what its main part last said.
create view staging.entities as
select
    entity_key,
    entity_id,
    type as entity_type,
    is_at_head,
    is_folder,
    hash,
    path,
    place,
    title,
    map(attribute_names, attribute_values) as attributes,
    nullif(attribute_values[list_position(attribute_names, 'status')], '') as status,
    resolution
from derived.entities
join raw.entity_versions using (hash, path, place);

-- The versions of files that cannot be read, or in which entities.include finds nothing. Unreadable files that cannot
-- hold entities anyway, such as test fixtures, are left out.
create view staging.entity_problems as
select hash, path, kind, detail
from raw.problems
left join derived.paths using (path)
where kind = 'no_entity' or kind = 'unreadable_entity' and rules.may_hold_entities(
    coalesce(role, 'other'), path in (select path from raw.entity_versions where is_included)
);

-- The files that cannot be read as HEAD has them, or in which entities.include finds nothing.
create view staging.entity_faults as
with faulty as materialized (from staging.entity_problems semi join derived.commits using (hash))

select path, any_value(detail) as detail
from faulty
join (
    select hash, path, blob from raw.file_changes where path in (select path from faulty)
    union all
    select hash, path, blob from raw.merge_changes
) using (hash, path)
semi join derived.head_files using (path, blob)
group by path;

-- For each name, the entities that it most likely means. `remoteness` is 0 for an entity's current id, 1 for a former
-- id, and more for a short name such as "adr-8". Ids win over short names. Among short names, entities at HEAD win.
-- `bearer_count` is above 1 if the name is still ambiguous.
create view staging.nearest_names as
select entity_key, entity_id, name, remoteness, count(*) over (partition by name) as bearer_count
from (
    from derived.entity_names
    join derived.entities using (entity_key)
    qualify 1 = rank() over (partition by name order by remoteness > 1, remoteness > 1 and not is_at_head, remoteness)
);
