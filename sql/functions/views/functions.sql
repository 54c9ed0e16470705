-- functions: One row per named function at HEAD, generated and vendored files aside. Its history is followed
--     through the file's renames, and through a commit that moves it to another file. Those of one name in one
--     file share their history.
-- grain: path, name, start_line
-- name: The function's name after those of the classes, modules and functions around it, joined with dots.
-- start_line: Its first line, from 1, decorators and attributes included.
-- end_line: Its last line.
-- commit_count: The non-merge commits on HEAD that changed it.
-- fix_count: The fixes among them, with copies counted once.
-- author_count: The people who wrote them.
-- last_date: The latest author date among them. NULL if history shows none.
create view functions as
with recursive changes as materialized (
    select hash, rank, file_key, current_path, name, own.change, own.additions, own.deletions
    from raw.function_changes as own
    join staging.file_lineage using (hash, path)
),

-- A move is the only deletion and the only addition of a name in a commit, of about the same length.
moves as materialized (
    select
        name,
        rank,
        any_value(file_key) filter (change = 'deleted') as source_key,
        any_value(file_key) filter (change = 'added') as target_key
    from changes
    where change != 'modified'
    group by hash, rank, name
    having count(*) = 2 and source_key != target_key
        and sum(additions) between sum(deletions) / 2 and sum(deletions) * 2
),

-- Each file that a function has stood in, and until when.
homes(path, name, file_key, last_rank) as (
    select current_path, name, file_key, max(rank) from changes where current_path is not null group by all
    union
    select path, homes.name, source_key, rank
    from homes
    join moves on moves.name = homes.name and target_key = file_key and rank <= last_rank
),

histories as (
    select
        path,
        name,
        count(*) as commit_count,
        count(distinct fix_key) as fix_count,
        count(distinct person) as author_count,
        max(date) as last_date
    from (select distinct path, name, hash from homes join changes using (name, file_key) where rank <= last_rank)
    join staging.commits using (hash)
    left join staging.fix_keys using (hash)
    group by path, name
)

select
    path,
    name,
    start_line,
    end_line,
    coalesce(commit_count, 0) as commit_count,
    coalesce(fix_count, 0) as fix_count,
    coalesce(author_count, 0) as author_count,
    last_date
from derived.head_functions
left join histories using (path, name);
