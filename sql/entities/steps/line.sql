-- HEAD's first-parent line. A commit counts from its commit time, or from a later commit's if that is earlier.
create view staging.line as
select hash, rank, len(ranked.parents) > 1 as is_merge,
    to_timestamp(min(commit_time) over (order by rank desc)) as since
from derived.commits as ranked
join raw.commits using (hash)
semi join (from derived.landings where merged_by is null) using (hash);

-- What each commit of the line puts at a document's or record's address. It has no blob if it goes.
-- It has a line of its own, because it needs none of the times that staging.line reads and sorts.
create view staging.line_changes as
with line as (
    select hash, rank, len(parents) > 1 as is_merge
    from derived.commits
    semi join (from derived.landings where merged_by is null) using (hash)
),

changes as (
    select hash, path, place, blob, false as is_merge from raw.entity_versions
    union all
    select hash, old_path, old_place, null, false from raw.entity_versions where (old_path, old_place) != (path, place)
    union all
    select hash, path, place, blob, true from derived.merged_entities
)

select rank, path, place, max(blob) as blob
from changes
join line using (hash, is_merge)
where path is not null
group by all;

-- Each stay of a part's version on the line, from one rank until another.
create view staging.line_parts as
with stays as (
    select path, place, blob, rank as since, lead(rank) over (partition by path, place order by rank) as until
    from staging.line_changes
),

versions as (select path, place, blob, hash, rank from derived.entity_steps join derived.commits using (hash))

select entity_parts.*, since, until
from (
    select stays.path, stays.place, versions.hash, since, until
    from stays
    asof join versions
        on stays.path = versions.path and stays.place = versions.place and stays.blob = versions.blob and since >= rank
)
join staging.entity_parts using (hash, path, place);

-- Each stay of an entity on the line, over which none of its parts changes.
create view staging.line_entities as
with parts as materialized (
    select * exclude (criteria_texts, resolution, links), coalesce(folder, path || '//' || place) as home
    from staging.line_parts
),

moments as (
    select entity_key, rank, lead(rank) over (partition by entity_key order by rank) as next_rank
    from (select distinct entity_key, unnest([since, until]) as rank from parts)
    where rank is not null
),

-- A move can leave files behind, and two branches can move an entity to two places. It is where its main part is.
present as (
    select parts.*, {'since': rank, 'until': next_rank} as occasion
    from moments
    join parts using (entity_key)
    where since <= rank and (rank < until or until is null)
    qualify home = arg_min(home, (precedence.precedence, -since, path)) over (partition by entity_key, rank)
)

select * exclude (occasion), occasion.since, occasion.until from staging.wholes('present');

create macro staging.entities_at_rank(line_rank) as table
select * exclude (since, until)
from staging.line_entities
where since <= line_rank and (line_rank < until or until is null);

create macro staging.rank_at(moment) as (select max(rank) from staging.line where since <= moment::timestamptz);

-- Ledgers that have never seen an entity all say the same about entities.
create macro staging.entity_stamp() as case when exists (from raw.entity_versions) then staging.stamp() else 0 end;
