-- The rows that the page's tables are made from. A table refers to a row of another by its position, counted from 0,
-- and these statements hand out those numbers. Other statements take their rows as a parameter of the same name.

-- name: people
select person, row_number() over (order by person) - 1 as person_id
from (select distinct person from derived.persons where person is not null)

-- name: commits
select hash, row_number() over (order by rank, hash) - 1 as commit_id, landed_by is not null as on_head
from derived.commits
left join derived.landings using (hash)

-- name: fixes
from staging.verdicts_with_copies where category = 'fix'

-- name: suspects
select hash, earlier_hash, confidence, is_named from staging.suspects($fixes) where is_best

-- name: no_suspects
-- It stands in for the suspects while the layer `lines` is not built.
select null::varchar as hash, null::varchar as earlier_hash where false

-- name: features
select hash, feature, dense_rank() over (order by feature) - 1 as feature_id from staging.grouping where on_head

-- name: files
-- A deleted file is listed under its last path. Where several files have had one path, the one at HEAD comes first.
with histories as (
    select
        case when current_path is null then file_key end as gone_key,
        coalesce(any_value(current_path), arg_max(path, (rank, path))) as last_path,
        list(distinct path) as paths,
        list(distinct commit_id) as commits
    from staging.file_lineage
    join query_table($commits) using (hash)
    group by gone_key, current_path
)
select
    coalesce(last_path, head_files.path) as path,
    gone_key,
    list_sort([each for each in coalesce(paths, []) if each != last_path]) as former_paths,
    list_sort(coalesce(commits, [])) as commits,
    row_number() over (order by coalesce(last_path, head_files.path), gone_key nulls first) - 1 as file_id
from histories
full join derived.head_files on head_files.path = last_path and gone_key is null

-- name: releases
select *, row_number() over (order by date desc, series, is_prerelease, name desc) - 1 as release_id from releases

-- name: entities
-- Where several entities have had one id, the one at HEAD comes first.
select
    entity_key,
    entity_id,
    entity_type,
    coalesce(entities.title, latest.title) as title,
    latest.status,
    state,
    latest.path,
    latest.attributes,
    nullif(latest.resolution, '') as resolution,
    coalesce(is_archived, false) as is_archived,
    not is_at_head as is_deleted,
    status_since,
    created_at,
    started_at,
    done_at,
    row_number() over (
        order by not is_at_head, staging.board_order(null, coalesce(is_archived, false), '', entity_id), entity_key
    ) - 1 as entity_number
from staging.entities as latest
left join entities using (entity_key, entity_id, entity_type)

-- name: state_periods
select entity_number, state, commit_id, entered_at, left_at
from state_periods
join (select entity_key, entity_number from query_table($entities)) using (entity_key)
join query_table($commits) using (hash)

-- name: events
select entity_number, commit_id, position, kind, timeline.path, archives, attribute_changes, criteria_changes
from entity_timeline as timeline
join query_table($entities) using (entity_key)
join query_table($commits) using (hash)

-- name: texts
-- A criterion's text is stored once, however often it is ticked.
select text, row_number() over (order by text) - 1 as text_id
from (select text from criteria union select unnest(criteria_changes).text from query_table($events))
