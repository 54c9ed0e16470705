-- Each entity and those that are part of it or implement it. `links` is the name of a table like entity_links.
create macro staging.parts_by(links) as table
select distinct target_key as whole_key, entity_key
from query_table(links)
where relation in ('part_of', 'implements') and target_key is not null;

-- A filter, in which NULL leaves nothing out.
create macro staging.is_part_of(part_key, whole_keys, links) as whole_keys::varchar[] is null
    or part_key in (select entity_key from staging.parts_by(links) where list_contains(whole_keys::varchar[], whole_key));

-- Each entity with its parts, the parts of those, and so on.
create macro staging.all_parts_by(links) as table
with recursive direct as materialized (from staging.parts_by(links)),

reached(whole_key, entity_key) as (
    from direct
    union
    select reached.whole_key, direct.entity_key from reached join direct on direct.whole_key = reached.entity_key
)

from reached where whole_key != entity_key;

-- How far each entity with parts has come. `states` names a table with entity_key and state.
create macro staging.progress(links, states) as table
select whole_key as entity_key, count(*) as part_count, count(*) filter (state = 'done') as done_part_count
from staging.parts_by(links)
join query_table(states) using (entity_key)
where state is distinct from 'dropped'
group by whole_key;

-- The commits that built each entity or its parts. `commits` names a table like entity_commits.
create macro staging.builders(commits, links) as table
select entity_key, hash from query_table(commits) where relation = 'built'
union
select whole_key, hash from query_table(commits) join staging.all_parts_by(links) using (entity_key)
where relation = 'built';
