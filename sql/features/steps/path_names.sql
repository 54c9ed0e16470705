-- The feature that each source or test file's path suggests, going by HEAD's history. NULL if it suggests none,
-- as when it would be the project's own name, which is then in project_name.
-- `changes` is the name of a table with id, path and on_head, and `commits` of one with the hints and on_head.
create macro staging.path_names(changes, commits) as table
with files as materialized (
    select
        path,
        role,
        commit_count,
        rules.stem(parse_filename(path)) as stem,
        [folder for folder in string_split(lower(path), '/')[:-2] if not rules.is_generic_folder(folder)] as folders
    from (select path, count(*) filter (on_head) as commit_count from query_table(changes) group by path)
    join derived.paths using (path)
),

prefixes as materialized (
    select
        path,
        commit_count,
        depth,
        folders[depth] as name,
        array_to_string(folders[:depth], '/') as prefix,
        depth < len(folders) or not rules.is_generic_stem(stem) as has_name_below
    from (select *, generate_subscripts(folders, 1) as depth from files)
),

-- Splitting a folder does nothing for its own file, such as mod.rs, so that does not count.
large_folders as materialized (
    select prefix, name, count(distinct id) / (select count(files) from query_table(commits) where on_head) as share
    from query_table(changes)
    join prefixes using (path)
    where on_head and has_name_below
    group by prefix, name
    having share > rules.largest_share()
),

-- A ledger knows neither the name of the repository's folder nor its remotes, so the name is told from history.
project_names as materialized (
    select name from large_folders where share > rules.project_share()
    union
    select arg_min(name, (-link_count, name))
    from (select linked_project as name, count(*) as link_count from query_table(commits) where on_head group by name)
    where name != '' and link_count > 1
    having count(*) > 0
),

small_folders as (
    select path, arg_min(name, depth) as small_folder
    from prefixes
    anti join large_folders using (prefix)
    anti join project_names using (name)
    group by path
),

-- Descend from the root until a folder is small enough to be one feature, or else to the file.
descended as (
    select
        path,
        role,
        stem,
        commit_count,
        coalesce(small_folder, case when rules.is_generic_stem(stem) then folders[-1] else stem end) as name
    from files
    left join small_folders using (path)
),

-- Beside a top folder `net`, the folder `net-tls` is named `tls`.
named as materialized (
    select
        * exclude (name),
        case when name in (from project_names) then name end as project_name,
        case
            when name in (from project_names) or rules.is_no_feature(name) then null
            when split_part(name, '-', 1) in (select name from prefixes where depth = 1 and commit_count > 0)
                then regexp_replace(name, '^[^-]+-(.)', '\1')
            else name
        end as name
    from descended
),

sources as materialized (
    from named where role = 'source' and commit_count > 0 and name is not null
),

-- A test counts towards what it tests: the feature that it lies in, the file of its stem, or a word of its stem.
tested as (
    select path, arg_min(name, (preference, name)) as name
    from (
        select path, name, 0 as preference from named where role = 'test' and name in (select name from sources)
        union all
        select path, namesakes.name, 1
        from named
        join (select stem, arg_max(name, (commit_count, name)) as name from sources group by stem) as namesakes
            using (stem)
        where role = 'test' and not rules.is_generic_stem(stem)
        union all
        select path, word, 1 + place
        from (
            select path, unnest(words) as word, generate_subscripts(words, 1) as place
            from (select path, regexp_split_to_array(stem, '[-_]') as words from named where role = 'test')
        )
        where word in (select name from sources)
    )
    group by path
)

select
    path,
    row_number() over () as path_id,
    commit_count,
    project_name,
    case when role = 'test' then tested.name else named.name end as name
from named
left join tested using (path);
