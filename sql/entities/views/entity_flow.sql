-- entity_flow: One row per day, entity type and state that has any entities, up to the day of HEAD's commit. It counts
--     the rows that entities_at gives for the end of that day.
-- grain: day, entity_type, state
-- day: The day, in UTC.
-- state: The state, as in entities.
-- entity_count: How many entities of the type were in the state, archived ones included.
create view entity_flow as
with days as materialized (select rank, make_timestamp(epoch_us(since))::date as day from staging.first_parent_line),

moves as (
    select entity_type, state, day, sum(step) as step
    from (select entity_type, state, unnest([since, until]) as rank, unnest([1, -1]) as step from staging.line_entities)
    join days using (rank)
    group by all
),

levels as (
    select
        entity_type,
        state,
        day,
        coalesce(lead(day) over by_day, (select max(day) + 1 from days)) as next_day,
        (sum(step) over by_day)::bigint as entity_count
    from moves
    window by_day as (partition by entity_type, state order by day)
)

select day + unnest(range(next_day - day))::integer as day, entity_type, state, entity_count
from levels
where entity_count > 0;
