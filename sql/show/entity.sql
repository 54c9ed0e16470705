-- An entity. The first three statements are slow, so their rows are kept for the others.

-- name: all_links
from entity_links

-- name: all_states
from staging.entity_states

-- name: all_ties
from entity_commits

-- name: pick
-- The commits that built the entity or its parts.
select hash from staging.builders($ties, $links) where entity_key = $key

-- name: facts
select
    entity_id,
    entity_type,
    coalesce(board.title, latest.title) as title,
    latest.status,
    state,
    status_since,
    latest.path,
    is_archived,
    not is_at_head as is_deleted,
    nullif(latest.resolution, '') as resolution,
    part_count,
    done_part_count,
    case when state not in ('done', 'dropped') then waits_for else [] end as waits_for,
    is_unblocked,
    blocked_in,
    block_message
from staging.entities as latest
left join staging.board($links, $states) as board using (entity_key, entity_id, entity_type)
where entity_key = $key

-- name: parts
select entity_id, status, state, title
from query_table($states)
where staging.is_part_of(entity_key, [$key], $links)
order by state is not distinct from 'dropped', state is not distinct from 'done',
    staging.board_order(state, is_archived, entity_type, entity_id), entity_key

-- name: criteria
select is_checked, text from criteria where entity_key = $key order by is_checked, position

-- name: links
select relation, other_id as entity_id, status, title
from staging.links_around($key, $links)

-- name: mentions
select hash, date, subject, reason
from query_table($ties)
anti join query_table($commits) using (hash)
join staging.commits using (hash)
where entity_key = $key and relation = 'mentions'
order by rank desc, hash

-- name: files
select coalesce(current_path, path) as path, count(*) as commit_count, sum(additions + deletions)::bigint as line_count
from staging.file_lineage
semi join query_table($commits) using (hash)
join derived.paths using (path)
where role in ('source', 'test')
group by all
order by line_count desc, path

-- name: later_fixes
with built as (
    select file_key, min(rank) as built_at
    from staging.file_lineage
    semi join query_table($commits) using (hash)
    join derived.paths using (path)
    where role = 'source'
    group by file_key
),

later as (
    select distinct hash
    from staging.file_lineage
    join built using (file_key)
    anti join query_table($commits) using (hash)
    where rank > built_at
)

select hash, date, subject
from staging.verdicts
semi join later using (hash)
join staging.commits using (hash)
where category = 'fix'
order by rank, hash

-- name: later_fixes_by_lines
-- The fixes that change lines which the entity's commits wrote, insert lines next to them, or blame such a commit.
with later as (
    select hash
    from staging.touched_lines
    join derived.paths using (path)
    where earlier_hash in (select hash from query_table($commits))
        and role != 'test' and code_count + neighbour_count > 0
    union
    select hash from staging.citations semi join derived.landings using (hash)
    where earlier_hash in (select hash from query_table($commits)) and kind = 'introduced_by'
)

select hash, date, subject
from staging.verdicts
semi join later using (hash)
anti join query_table($commits) using (hash)
join staging.commits using (hash)
where category = 'fix'
order by rank, hash
