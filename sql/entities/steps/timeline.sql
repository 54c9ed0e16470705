-- The files in an entity's folder that are not among its parts, such as pictures. `since` and `until` are the ranks
-- between which the entity was in that folder.
create view staging.folder_files as
with folders as (
    select entity_key, folder, min(rank) as since,
        case when not bool_or(is_latest and is_at_head) then max(rank) end as until
    from derived.entity_steps
    join (select entity_key, is_at_head from derived.entities) using (entity_key)
    join derived.commits using (hash)
    where contains(folder, '/')
    group by all
),

nearby as (
    select path, string_split(path, '/') as names
    from derived.paths
    anti join derived.entity_steps using (path)
    where split_part(path, '/', 1) in (select split_part(folder, '/', 1) from folders) and role != 'source'
)

select entity_key, path, since, until
from (select path, unnest([array_to_string(names[:depth], '/') for depth in range(2, len(names))]) as folder
    from nearby)
join folders using (folder)
qualify len(folder) = max(len(folder)) over (partition by path);

-- The events of the entities' own parts, on HEAD.
create view staging.entity_events as
select entity_key, hash, path, kind, attribute_changes, criteria_changes
from derived.entity_steps
join raw.entity_events using (hash, path, place)
semi join (from derived.entities where not is_folder) using (entity_key)
union all
from derived.folder_events;

-- The rows of the view entity_timeline. A change to any other file in an entity's folder adds a content event.
create view staging.entity_timeline as
with other_files as (
    select entity_key, hash, min(path) as path
    from raw.file_changes
    join staging.folder_files using (path)
    join derived.commits using (hash)
    semi join derived.landings using (hash)
    anti join derived.folder_events using (entity_key, hash)
    where rank >= since and (rank <= until or until is null)
    group by all
)

select
    entity_key,
    entity_id,
    entity_type,
    row_number() over in_order as position,
    hash,
    to_timestamp(author_time) as date,
    nullif(people.name, '') as author,
    subject,
    path,
    kind,
    attribute_changes,
    criteria_changes,
    kind = 'renamed' and rules.is_archived(path) and rules.is_archived(lag(path) over in_order) is false as archives
from (from staging.entity_events union all select *, 'content', [], [] from other_files)
join (select entity_key, entity_id, entity_type from staging.entities) using (entity_key)
join (select hash, rank from derived.commits) using (hash)
join raw.commits using (hash)
join derived.people on written_name = commits.author and written_email = commits.author_email
window in_order as (
    partition by entity_key
    order by rank, hash, list_position(['created', 'renamed', 'attributes', 'criteria', 'resolution'], kind), path
);

-- Drops the field is_checked from a list of changes to criteria, for the public views.
create macro staging.without_is_checked(changes) as
    list_transform(changes, lambda change: {'text': change.text, 'action': change.action});

-- The whole message of a commit. `c` is a row of raw.commits.
create macro staging.message(c) as
    case when c.hash is not null
        then concat_ws(chr(10) || chr(10), coalesce(c.wrapped_subject, c.subject), nullif(c.body, '')) end;
