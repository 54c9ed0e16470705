-- files: One row per file at HEAD, submodules included.
-- grain: path
-- directory: The folder that it is in. NULL at the root.
-- extension: What follows the last dot of its name, in lower case. NULL if there is none.
-- created_at: The author date of its first change, followed through renames. NULL if that is unknown.
-- updated_at: The latest author date among its changes.
create view files as
with dates as (
    select
        current_path as path,
        arg_min(author_time, (rank, hash)) filter (change = 'added') as created,
        max(author_time) as updated
    from staging.file_lineage
    join raw.commits using (hash)
    group by current_path
),

-- A file may have been created by a merge and by no ordinary commit, as in a subtree merge.
merged as (
    select path, min(author_time) as created, max(author_time) as updated
    from raw.merge_changes
    anti join (from dates where created is not null) using (path)
    semi join derived.landings using (hash)
    join raw.commits using (hash)
    where not exists (from staging.unknown_changes semi join derived.landings using (hash))
    group by path
)

select
    path,
    staging.folder(path) as directory,
    nullif(lower(regexp_extract(path, '[^/]\.([^./]+)$', 1)), '') as extension,
    role,
    to_timestamp(coalesce(dates.created, merged.created)) as created_at,
    to_timestamp(coalesce(dates.updated, merged.updated)) as updated_at,
    file_key
from derived.head_files
join derived.paths using (path)
join (select distinct current_path as path, file_key from derived.file_stays) using (path)
left join dates using (path)
left join merged using (path);
