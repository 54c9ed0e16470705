-- Each entity at HEAD with its state.
create view staging.entity_states as
select
    entity_key, entity_id, entity_type, any_title as title, status, path, attributes, criteria_count, checked_count,
    nullif(resolution, '') as resolution,
    rules.state(status, state, path, criteria_count, checked_count, has_task_list) as state,
    rules.is_archived(path) as is_archived
from staging.entities
join staging.entity_checkboxes using (entity_key)
left join staging.states using (status, entity_type)
where is_at_head;

-- When each entity got the status that it has, and by which commit.
create view staging.current_statuses as
select entity_key, status, max(entered_at) as status_since, arg_max(hash, (entered_at, hash)) as status_hash
from staging.status_periods
where left_at is null
group by entity_key, status;

-- The board at HEAD. `links` and `states` name tables like entity_links and staging.entity_states.
create macro staging.board(links, states) as table
select
    entity_key, entity_id, entity_type, title, status, state, path, attributes, is_archived, criteria_count,
    checked_count, status_since,
    coalesce(unfinished, []) as waits_for,
    coalesce(state = 'blocked' and unfinished = [], false) as is_unblocked,
    coalesce(part_count, 0) as part_count,
    coalesce(done_part_count, 0) as done_part_count,
    blocking.hash as blocked_in,
    staging.message(blocking) as block_message
from query_table(states)
left join staging.current_statuses using (entity_key, status)
left join staging.blockers(links, states) using (entity_key)
left join staging.progress(links, states) using (entity_key)
left join raw.commits as blocking on blocking.hash = case when state = 'blocked' then status_hash end;
