-- A stay is a function's time in one file. `stay` counts those of its name that have moved out of the file before.
create macro staging.function_key(file_key, name, stay) as left(sha256(concat_ws(':', file_key, name, stay)), 16);

-- Each change to a function in HEAD's history, with the key of the function's first stay.
create view staging.function_lineage as
with recursive changes as (
    select hash, path, rank, file_key, name, own.change, own.additions, own.deletions
    from raw.function_changes as own
    join staging.file_lineage using (hash, path)
),

-- A move is the only deletion and the only addition of a name in a commit, of about the same length.
moves as (
    select hash, name
    from changes
    where change != 'modified'
    group by hash, name
    having count(*) = 2 and count(distinct change) = 2
        and sum(additions) between sum(deletions) / 2 and sum(deletions) * 2
),

-- An edit that follows a move is a parallel branch's. Only an addition begins another stay.
marked as (
    select
        changes.*,
        moves.hash is not null and change != 'modified' as is_move,
        change = 'added' and lag(case when change != 'modified' then is_move and change = 'deleted' end ignore nulls)
            over (partition by file_key, name order by rank, changes.hash) as begins_stay
    from changes
    left join moves using (hash, name)
),

stays as materialized (
    select
        hash, path, rank, file_key, name, change, is_move,
        count(*) filter (begins_stay) over (partition by file_key, name order by rank, hash) as stay
    from marked
),

-- Where each stay that began with a move came from.
arrivals as materialized (
    select name, target.file_key, target.stay, min(rank) as rank,
        unnest(arg_min({'source_key': source.file_key, 'source_stay': source.stay}, (rank, hash)))
    from (from stays where is_move and change = 'added') as target
    join (from stays where is_move and change = 'deleted') as source using (hash, rank, name)
    group by name, target.file_key, target.stay
),

origins(name, file_key, stay, rank, source_key, source_stay) as (
    from arrivals
    union all
    select origins.name, origins.file_key, origins.stay, earlier.rank, earlier.source_key, earlier.source_stay
    from origins
    join arrivals as earlier
        on (earlier.name, earlier.file_key, earlier.stay) = (origins.name, origins.source_key, origins.source_stay)
        and earlier.rank < origins.rank
)

select
    hash, path, stays.rank, file_key, name,
    staging.function_key(coalesce(source_key, file_key), name, coalesce(source_stay, stay)) as function_key
from stays
left join (from origins qualify rank = min(rank) over (partition by name, file_key, stay)) using (name, file_key, stay);
