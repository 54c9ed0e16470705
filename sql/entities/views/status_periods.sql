-- status_periods: One row per stay of an entity in a status, on HEAD. Deleting the file ends a stay, unless
--     it comes back at another path within a week, as when a folder is moved in two commits.
-- grain: entity_key, hash
-- status: The status, as written.
-- hash: The commit that set it.
-- entered_at: That commit's author date.
-- left_at: When the next status was set or the file went; never before entered_at. NULL while it lasts.
-- duration: From entered_at to left_at. NULL while it lasts.
-- duration_days: The same as a number of days.
-- landed_by: The commit of HEAD's first-parent line that brought the status in: the same, or a merge.
create view status_periods as
with events as (
    select
        entity_key, position, hash, date, author, kind, path,
        nullif(list_filter(attribute_changes, lambda change: change.field = 'status')[1].to_value, '') as status
    from staging.entity_timeline
    where kind = 'deleted' or 'status' in list_transform(attribute_changes, lambda change: change.field)
),

settings as (
    from events
    window by_position as (partition by entity_key order by position)
    qualify not coalesce(
        kind = 'deleted' and lead(path) over by_position != path
            and epoch(lead(date) over by_position) < epoch(date) + 7 * 86400,
        false
    )
),

-- A status set on a parallel branch, after the one that HEAD has, lost in the merge.
kept as (
    select settings.* exclude (kind, path), entity_id, entity_type, is_at_head
    from settings
    join staging.entities using (entity_key)
    qualify not is_at_head or position <= coalesce(
        max(position) filter (settings.status = entities.status) over (partition by entity_key), position
    )
),

-- Two branches may set the same status, and that is one stay.
entries as (
    from kept
    qualify status is distinct from lag(status) over (partition by entity_key order by position)
),

-- A merge can drop a file without an event. The stay then ends when its commit landed.
stays as (
    select
        entries.*,
        landed_by,
        coalesce(
            lead(date) over (partition by entity_key order by position),
            case when not is_at_head then to_timestamp(line.commit_time) end
        ) as ended_at
    from entries
    join derived.landings using (hash)
    join raw.commits as line on line.hash = landed_by
)

select
    entity_key,
    entity_id,
    entity_type,
    status,
    hash,
    author,
    date as entered_at,
    case when ended_at is not null then greatest(date, ended_at) end as left_at,
    make_timestamp(epoch_us(left_at)) - make_timestamp(epoch_us(date)) as duration,
    state,
    epoch(duration) / 86400 as duration_days,
    landed_by
from stays
left join staging.states using (status, entity_type)
where status is not null;
