-- What each commit on HEAD does to an entity's own files or record. A commit that restores a deleted entity, such as
-- the second commit of a move, does not count as creating it or as ticking its boxes.
create view staging.entity_edits as
with own_events as (
    select
        entity_key, hash, rank, kind, path,
        kind = 'created' and rank > min(rank) over (partition by entity_key) as is_restored,
        list_filter(attribute_changes, lambda change: change.field = 'status')[1].to_value as status,
        true in [change.is_checked and change.action != 'removed' for change in criteria_changes] as ticks
    from staging.entity_events
    join derived.commits using (hash)
),

edits as (
    select
        entity_key,
        hash,
        rank,
        bool_or(kind = 'created' and not is_restored) as creates,
        bool_or(kind = 'deleted') as deletes,
        bool_or(ticks and not is_restored) as ticks,
        bool_or(rules.is_in_finished_folder(path)) as is_in_finished_folder,
        max(status) as status
    from own_events
    group by entity_key, hash, rank
)

select
    edits.*,
    state,
    lag(state ignore nulls) over (partition by entity_key order by rank, edits.hash) as earlier_state
from edits
join staging.entities as latest using (entity_key)
left join staging.states on states.status = edits.status and states.entity_type = latest.entity_type;

-- For each entity, whether work on it ever began, and the commit that finished it, if any. `edits` names a table with
-- the rows of staging.entity_edits.
create macro staging.entity_lifetimes(edits) as table
with marked as (
    select
        *,
        coalesce(state in ('done', 'dropped') and not rules.is_approval(status), false) as ends,
        max(rank) filter (status is not null and not ends) over (partition by entity_key) as last_unfinished_rank
    from query_table(edits)
),

spans as (
    select
        entity_key,
        min(rank) as first_rank,
        bool_or(status is not null) as has_status,
        bool_or(ticks or status is not null and coalesce(state, 'active') in ('active', 'done')) as has_progress,
        arg_min(hash, (rank, hash)) filter (ends and rank > coalesce(last_unfinished_rank, 0)) as ended_by,
        arg_min(hash, (rank, hash)) filter (is_in_finished_folder) as moved_to_finished_by,
        arg_max(hash, (rank, hash)) filter (ticks) as last_ticked_by,
        arg_max(hash, (rank, hash)) filter (deletes) as deleted_by
    from marked
    group by entity_key
)

select
    entity_key,
    first_rank,
    -- An entity with neither a status nor checkboxes counts as begun, because nothing shows that it is still waiting.
    has_progress or not has_status and (criteria_count = 0 or moved_to_finished_by is not null) as is_begun,
    coalesce(
        ended_by,
        case when not has_status and checked_count = criteria_count then last_ticked_by end,
        moved_to_finished_by,
        case when not is_at_head then deleted_by end
    ) as finished_by
from spans
join staging.entity_checkboxes using (entity_key)
join derived.entities using (entity_key);
