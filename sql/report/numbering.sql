-- The page's tables refer to each other's rows by place, from 0. These temporary tables hand out those numbers.

-- name: create
create or replace temporary table page_people as
select person, row_number() over (order by person) - 1 as person_id
from (select distinct person from derived.persons where person is not null);

create or replace temporary table page_commits as
select hash, row_number() over (order by rank, hash) - 1 as commit_id, landed_by is not null as on_head
from derived.commits
left join derived.landings using (hash);

create or replace temporary table page_fixes as from staging.judged where category = 'fix';
create or replace temporary table page_suspects (
    hash varchar, earlier_hash varchar, confidence double, is_named boolean
);

create or replace temporary table page_features as
select hash, feature, dense_rank() over (order by feature) - 1 as feature_id from staging.grouping where on_head;

-- A file that is gone goes by its last path. Of those with one path, the file at HEAD comes first.
create or replace temporary table page_files as
with lives as (
    select
        case when current_path is null then file_key end as gone_key,
        coalesce(any_value(current_path), arg_max(path, (rank, path))) as last_path,
        list(distinct path) as paths,
        list(distinct commit_id) as commits
    from staging.file_lineage
    join page_commits using (hash)
    group by gone_key, current_path
)
select
    coalesce(last_path, head_files.path) as path,
    gone_key,
    list_sort([each for each in coalesce(paths, []) if each != last_path]) as former_paths,
    list_sort(coalesce(commits, [])) as commits,
    row_number() over (order by coalesce(last_path, head_files.path), gone_key nulls first) - 1 as file_id
from lives
full join derived.head_files on head_files.path = last_path and gone_key is null;

create or replace temporary table page_releases as
select *, row_number() over (order by date desc, series, is_prerelease, name desc) - 1 as release_id from releases;

-- Of the entities with one id, the one that is alive comes first.
create or replace temporary table page_entities as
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
left join entities using (entity_key, entity_id, entity_type);

create or replace temporary table page_state_periods as
select entity_number, state, commit_id, entered_at, left_at
from state_periods
join (select entity_key, entity_number from page_entities) using (entity_key)
join page_commits using (hash);

create or replace temporary table page_events as
select entity_number, commit_id, position, kind, timeline.path, archives, attribute_changes, criteria_changes
from entity_timeline as timeline
join page_entities using (entity_key)
join page_commits using (hash);

-- A criterion's text is stored once, however often it is ticked.
create or replace temporary table page_texts as
select text, row_number() over (order by text) - 1 as text_id
from (select text from criteria union select unnest(criteria_changes).text from page_events);
