-- Pairs each parent entity (parent_key), such as an epic, with its children: the entities that are part of it or
-- implement it. The public views call these children "parts". They are not the documents of staging.entity_parts.
-- `links` names a table like entity_links.
create macro staging.children_by(links) as table
select distinct target_key as parent_key, entity_key
from query_table(links)
where relation in ('part_of', 'implements') and target_key is not null;

-- Whether an entity is a child of one of some parents. If `parent_keys` is NULL, every entity passes.
create macro staging.is_part_of(part_key, parent_keys, links) as parent_keys::varchar[] is null
    or part_key in (
        select entity_key from staging.children_by(links) where list_contains(parent_keys::varchar[], parent_key)
    );

-- Like staging.children_by, but with all descendants: children, grandchildren and so on.
create macro staging.descendants_by(links) as table
with recursive direct as materialized (from staging.children_by(links)),

reached(parent_key, entity_key) as (
    from direct
    union
    select reached.parent_key, direct.entity_key from reached join direct on direct.parent_key = reached.entity_key
)

from reached where parent_key != entity_key;

-- For each parent, how many children it has and how many are done. Dropped children do not count. `states` names a
-- table with the columns entity_key and state.
create macro staging.progress(links, states) as table
select parent_key as entity_key, count(*) as part_count, count(*) filter (state = 'done') as done_part_count
from staging.children_by(links)
join query_table(states) using (entity_key)
where state is distinct from 'dropped'
group by parent_key;

-- The commits that built each entity or any of its descendants. `commits` names a table like entity_commits.
create macro staging.builders(commits, links) as table
select entity_key, hash from query_table(commits) where relation = 'built'
union
select parent_key, hash from query_table(commits) join staging.descendants_by(links) using (entity_key)
where relation = 'built';
