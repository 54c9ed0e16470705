-- A stay is the period that a function spends in one file. `stay` numbers the stays of one name in one file from 0: it
-- goes up when a function of that name is added after an earlier one has moved to another file.
create macro staging.function_key(file_key, name, stay) as left(sha256(concat_ws(':', file_key, name, stay)), 16);

-- Each change to a function in HEAD's history, with its function_key. That is made from the function's first stay, so
-- it survives moves between files.
create view staging.function_lineage as
with recursive changes as (
    select hash, path, rank, file_key, name, own.change, own.additions, own.deletions
    from raw.function_changes as own
    join staging.file_lineage using (hash, path)
),

-- A function has moved if a commit deletes its name in exactly one file and adds it in exactly one other, with between
-- half and twice as many lines.
moves as (
    select hash, name
    from changes
    where change != 'modified'
    group by hash, name
    having count(*) = 2 and count(distinct change) = 2
        and sum(additions) between sum(deletions) / 2 and sum(deletions) * 2
),

-- Only an addition begins a new stay. A modification after the function has moved away must come from a parallel
-- branch.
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

-- Follows the moves backwards. The row with the lowest rank has the function's first stay.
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
