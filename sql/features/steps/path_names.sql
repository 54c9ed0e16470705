-- The feature name that the path of each source or test file suggests. `src/net/tcp.rs` gives `net`, or `tcp` if too
-- many of HEAD's commits change the folder `net`. The name is NULL if there is no useful one, as when it would be the
-- project's own name. Every row also has the list of the project's likely names, in project_names.
-- `changes` is the name of a table with id, path and on_head. `commits` is the name of a table with the columns of
-- derived.feature_hints and on_head.
create macro staging.path_names(changes, commits) as table
with files as materialized (
    select
        path,
        role,
        commit_count,
        path in (select path from derived.head_files) as is_at_head,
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

-- The folders that are too broad to be one feature. Changes to a folder's own generic file, such as mod.rs, are not
-- counted, because splitting the folder would give them no better name.
large_folders as materialized (
    select prefix, name, count(distinct id) / (select count(files) from query_table(commits) where on_head) as share
    from query_table(changes)
    join prefixes using (path)
    where on_head and has_name_below
    group by prefix, name
    having share > rules.largest_share_of_a_feature_folder()
),

-- The projects that messages link to. Bots and maintenance commits link to other projects, and old commits may use a
-- former name. So a commit that changes code counts double, and so does one in the newest third.
links as (
    select
        linked_project as name,
        (1 + (words is not null)::integer) * case when ntile(3) over (order by rank desc, hash) = 1 then 2 else 1 end
            as weight
    from query_table(commits)
    join staging.commits using (hash)
    where on_head and linked_project != '' and not is_routine
),

-- The project's own name, which is no use as a feature. A ledger knows neither the repository's folder nor its remotes,
-- so the name is guessed: from a folder that most commits change, and from the project that messages link to most. Such
-- a folder may instead be just the busiest component, so it is only sure if other folders start with its name, as
-- `tokio-util` does with `tokio`. A digit at the end of its name is taken for a version.
project_names as materialized (
    select name, name in (select split_part(name, '-', 1) from prefixes where contains(name, '-')) as is_sure
    from (select unnest([name, regexp_replace(name, '(...)\d$', '\1')]) as name, share from large_folders)
    where share > rules.least_share_of_the_project_folder()
    union
    select arg_min(name, (-weight, name)), true
    from (select name, count(*) as link_count, sum(weight) as weight from links group by name)
    where link_count > 1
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
        is_at_head,
        coalesce(small_folder, case when rules.is_generic_stem(stem) then folders[-1] else stem end) as name
    from files
    left join small_folders using (path)
),

-- A file that was once named after the project takes the name that it has been renamed to since.
renamed as (
    select path, rules.stem(parse_filename(min(current_path))) as later_stem
    from derived.file_stays
    where rules.stem(parse_filename(path)) in (select name from project_names) and current_path is not null
    group by path
    having later_stem not in (select name from project_names) and not rules.is_generic_stem(later_stem)
),

-- If there is a top-level folder `net`, the folder `net-tls` gets the name `tls`.
named as materialized (
    select
        * exclude (name),
        case
            when rules.is_no_feature(name) then null
            when name in (select name from project_names) then later_stem
            when split_part(name, '-', 1) in (select name from prefixes where depth = 1 and commit_count > 0)
                and regexp_replace(name, '^[^-]+-(.)', '\1') not in (select name from project_names)
                then regexp_replace(name, '^[^-]+-(.)', '\1')
            else name
        end as name
    from descended
    left join renamed using (path)
),

sources as materialized (
    from named where role = 'source' and commit_count > 0 and name is not null
),

-- A test gets the name of the code that it tests. In order of preference, that is the feature whose folder it is in,
-- that of the source file with the same stem, or a word of its stem that is a feature. A test that still exists at HEAD
-- is not matched with a source file that has been deleted.
tested as (
    select path, arg_min(name, (preference, name)) as name
    from (
        select path, name, 0 as preference from named where role = 'test' and name in (select name from sources)
        union all
        select path, namesakes.name, 1
        from named
        join (
            select stem, arg_max(name, (is_at_head, commit_count, name)) as name, bool_or(is_at_head) as is_at_head
            from (select * replace (unnest([stem, regexp_replace(stem, '^._', '')]) as stem) from sources)
            group by stem
        ) as namesakes using (stem)
        where role = 'test' and not rules.is_generic_stem(stem) and stem not in (select name from project_names)
            and (namesakes.is_at_head or not named.is_at_head)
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
    (select list(project_names) from project_names) as project_names,
    case when role = 'test' then tested.name else named.name end as name
from named
left join tested using (path);
