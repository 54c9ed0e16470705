-- file_history: One row per change to a file in a non-merge commit on HEAD, followed through renames. A
--     new file at an old path is another file. A move within a merge is followed if it keeps the file's
--     name and content.
-- current_path: The file's path at HEAD. NULL if it is gone.
-- path: The file's path in that commit.

-- A life is one file's stay at one path. It is named by the path and the rank at which it began.
create view staging.file_lineage as
with recursive changes as materialized (
    select hash, rank, landed_by, path, old_path, change, old_blob, blob, additions, deletions
    from raw.file_changes
    join derived.commits using (hash)
    join derived.landings using (hash)
),

merged as materialized (
    select hash, rank, path, blob
    from raw.merge_changes
    join derived.commits using (hash)
    semi join derived.landings using (hash)
),

comings_and_goings as (
    select path, rank, hash, change != 'deleted' as comes, landed_by || coalesce(blob, old_blob) as landed_content
    from changes
    where change in ('added', 'renamed', 'deleted')
    union all
    select old_path, rank, hash, false, null from changes where change = 'renamed'
    union all
    select path, rank, hash, false, null from merged where blob is null
),

-- Only a path that was free starts another life, as two branches may add the same file. A branch that deletes
-- a file and restores it before it lands has not freed the path. The first life has always been there.
later_lives as materialized (
    select path, rank as born, rank as start
    from comings_and_goings
    window in_order as (partition by path order by rank, hash)
    qualify comes and not lag(comes) over in_order and landed_content is distinct from lag(landed_content) over in_order
),

by_time as materialized (
    select changes.*, coalesce(here.born, 0) as born, coalesce(before.born, 0) as old_born
    from changes
    asof left join later_lives as here on here.path = changes.path and here.start <= changes.rank
    asof left join later_lives as before on before.path = changes.old_path and before.start <= changes.rank
),

-- A branch may go on editing the earlier file after its path has been reused. Its blobs give that away.
contested as materialized (from by_time semi join later_lives using (path)),

stragglers(hash, path, blob, born) as (
    select late.hash, late.path, late.blob, early.born
    from contested as late
    join contested as early on early.path = late.path and early.blob = late.old_blob and early.born < late.born
    anti join contested as own on own.path = late.path and own.blob = late.old_blob and own.born = late.born
    where late.change = 'modified'
    union
    select late.hash, late.path, late.blob, stragglers.born
    from contested as late
    join stragglers on stragglers.path = late.path and stragglers.blob = late.old_blob
    where late.change = 'modified'
),

at_head as materialized (
    select path, coalesce(max(born), 0) as born from derived.head_files left join later_lives using (path) group by path
),

-- A merge moves a branch's new file when the other side has moved its folder, and so does a subtree merge.
-- This is a guess, so it ranks below every rename.
moves_in_merges as (
    select source.path as old_path, source.born as old_born, 0 as rank, merged.path, coalesce(target.born, 0) as born
    from merged
    left join later_lives as target on target.path = merged.path and target.start <= merged.rank
    join by_time as source
        on source.blob = merged.blob and parse_filename(source.path) = parse_filename(merged.path)
        and source.rank < merged.rank
    qualify 1 = row_number() over (
        partition by merged.hash, merged.path order by source.rank desc, source.path, target.born desc
    )
),

moves as materialized (
    from (select old_path, old_born, rank, path, born from by_time where change = 'renamed' union from moves_in_merges)
    anti join at_head on at_head.path = old_path and at_head.born = old_born
),

ways_to_head(path, born, current_path, rank) as (
    select path, born, path, 0::bigint from at_head
    union
    select old_path, old_born, current_path, moves.rank from moves join ways_to_head using (path, born)
),

-- Two branches may rename one file. Of the names that last, the later one counts.
fates as (select path, born, arg_max(current_path, (rank, current_path)) as current_path from ways_to_head group by all)

select current_path, by_time.hash, rank, by_time.path, change, additions, deletions
from by_time
left join (select hash, path, max(born) as born from stragglers group by all) as straggler using (hash, path)
left join fates on fates.path = by_time.path and fates.born = coalesce(straggler.born, by_time.born);

create view file_history as
select current_path, hash, date, author, path, change, additions, deletions
from staging.file_lineage
join staging.commits using (hash);
