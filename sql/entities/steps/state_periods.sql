-- How each entity went from state to state. Two sources are combined. HEAD's first-parent line gives the state after
-- each landing, as it does for entities_at. The commits that a merge brought in tell who changed the state and when,
-- and which states lay in between. The state '' means that the entity did not exist, or that its state was unknown.

-- The state of an entity after each commit on HEAD that could have changed that state.
create view staging.state_steps as
with steps as materialized (
    select distinct entity_key, hash
    from staging.entity_events
    where kind in ('created', 'deleted', 'renamed', 'criteria') or 'status' in [c.field for c in attribute_changes]
),

addresses as (
    select entity_key, hash as snapshot_key, hash, path, place
    from derived.entity_steps
    semi join (from derived.entities where not is_folder) using (entity_key)
    where blob is not null
    union all
    from derived.folder_parts
),

parts as (from addresses join staging.entity_parts using (entity_key, hash, path, place))

select entity_key, steps.hash, own.rank, landing.rank as landing_rank, coalesce(state, '') as state
from steps
left join (select entity_key, snapshot_key as hash, state from staging.combine_parts('parts')) using (entity_key, hash)
join derived.landings using (hash)
join derived.commits as own using (hash)
join derived.commits as landing on landing.hash = landed_by;

-- Each commit that changed an entity's state, including a change to ''.
create view staging.state_entries as
with steps as materialized (from staging.state_steps),

on_line as materialized (select entity_key, state, since as landing_rank, until from staging.line_entities),

moments as (
    select entity_key, unnest([landing_rank, until]) as landing_rank from on_line
    union
    select entity_key, landing_rank from steps
),

landings as (
    select
        entity_key,
        landing_rank,
        case when landing_rank < until or until is null then coalesce(state, '') else '' end as landed_state,
        lag(landed_state, 1, '') over in_order as state_before,
        lag(landing_rank, 1, 0) over in_order as rank_before
    from (from moments where landing_rank is not null) as moments
    asof left join on_line using (entity_key, landing_rank)
    window in_order as (partition by entity_key order by landing_rank)
),

-- The commits that each landing brought in. `last_rank` is the last of them that had the landed state, because the
-- merge discarded any later change on the branch. A branch that ends in the state it began with (done, active, done)
-- still counts, unless the first-parent line changed the entity in the meantime.
brought as (
    select
        *,
        coalesce(
            max(rank) filter (state = landed_state) over one_landing,
            max(rank) filter (landed_state != state_before) over one_landing
        ) as last_rank
    from landings
    join steps using (entity_key, landing_rank)
    where landed_state != state_before or rank > rank_before
    window one_landing as (partition by entity_key, landing_rank)
),

-- A merge can change the state by itself, as when it drops a file.
moves as (
    select entity_key, landing_rank, rank, hash, case when rank = last_rank then landed_state else state end as state
    from brought
    where rank <= last_rank
    union all
    select entity_key, landing_rank, landing_rank + 1, hash, landed_state
    from landings
    join derived.commits on rank = landing_rank
    semi join (from derived.landings where merged_by is null) using (hash)
)

from moves
qualify state != lag(state, 1, '') over (partition by entity_key order by landing_rank, rank, hash);

-- The rows of the view state_periods: each state, with the times at which the entity entered and left it.
create view staging.state_periods as
select
    entity_key,
    state,
    hash,
    nullif(people.name, '') as author,
    to_timestamp(coalesce(author_time, commit_time)) as entered_at,
    case when lead(hash) over in_order is not null then greatest(entered_at, lead(entered_at) over in_order) end
        as left_at
from staging.state_entries
join raw.commits using (hash)
join derived.people on written_name = author and written_email = author_email
window in_order as (partition by entity_key order by landing_rank, rank, hash)
qualify state != '';
