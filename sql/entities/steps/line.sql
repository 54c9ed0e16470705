-- HEAD's first-parent line, called "the line" below. `since` is the commit time, lowered to that of any descendant with
-- an earlier one, so that times never decrease along the line.
create view staging.first_parent_line as
select hash, rank, len(ranked.parents) > 1 as is_merge,
    to_timestamp(min(commit_time) over (order by rank desc)) as since
from derived.commits as ranked
join raw.commits using (hash)
semi join (from derived.landings where merged_by is null) using (hash);

-- The blob that each commit of the line gives to a document or record. The blob is NULL if the commit deletes it. This
-- does not use staging.first_parent_line, because reading and sorting the commit times would be wasted here.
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

-- Each version of a part, with the range of ranks [since, until) during which the line had that version.
create view staging.line_parts as
with periods as (
    select path, place, blob, rank as since, lead(rank) over (partition by path, place order by rank) as until
    from staging.line_changes
),

versions as (select path, place, blob, hash, rank from derived.entity_steps join derived.commits using (hash))

select entity_parts.*, since, until
from (
    select periods.path, periods.place, versions.hash, since, until
    from periods
    asof join versions
        on periods.path = versions.path and periods.place = versions.place and periods.blob = versions.blob
        and since >= rank
)
join staging.entity_parts using (hash, path, place);

-- Each entity as the line had it, with one row for each range of ranks [since, until) in which none of its parts
-- changed.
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

-- An entity's parts can be in two places at once: a move can leave files behind, and two branches can move it to
-- different paths. Only the parts in the same place as the main part count.
present as (
    select parts.*, {'since': rank, 'until': next_rank} as snapshot_key
    from moments
    join parts using (entity_key)
    where since <= rank and (rank < until or until is null)
    qualify home = arg_min(home, (precedence.precedence, -since, path)) over (partition by entity_key, rank)
)

select * exclude (snapshot_key), snapshot_key.since, snapshot_key.until from staging.combine_parts('present');

create macro staging.entities_at_rank(line_rank) as table
select * exclude (since, until)
from staging.line_entities
where since <= line_rank and (line_rank < until or until is null);

create macro staging.rank_at(moment) as
    (select max(rank) from staging.first_parent_line where since <= moment::timestamptz);

-- The stamp by which entities_at checks that it reads the right ledger. It is 0 in every ledger that has no entities,
-- because all of those give the same empty answer.
create macro staging.entity_stamp() as case when exists (from raw.entity_versions) then staging.stamp() else 0 end;
