-- The commits on HEAD that may have built an entity. `has_code` is true if a commit changes source or tests, false if
-- it changes only other files of the product, and NULL if it changes nothing but plans.
create view staging.candidate_commits as
with product_folders as (
    select distinct unnest(staging.folders_around(path)) as folder from derived.paths where role = 'source'
    union
    select unnest(['doc', 'docs'])
),

-- The outermost folder around each entity that holds no source code and is not doc or docs, or else the entity's own
-- file. Everything in there, such as pictures and notes, counts as planning.
plan_places as (
    select arg_min(folder, len(folder)) as place
    from (
        select path, unnest(staging.folders_around(path) || [path]) as folder
        from (select distinct path from derived.entity_steps)
    )
    anti join product_folders using (folder)
    group by path
),

among_plans as (
    select path
    from (select path, unnest(staging.folders_around(path) || [path]) as place from derived.paths)
    semi join plan_places using (place)
),

product_files as (
    select path, role in ('source', 'test') as is_code
    from derived.paths
    where is_code or path not in (from among_plans)
)

select hash, rank, author_time, merged_by, bare_title as subject, opens_as_a_revert, has_code
from derived.commits
join derived.messages using (hash)
join derived.landings using (hash)
join raw.commits using (hash)
left join (
    select hash, bool_or(is_code) as has_code from raw.file_changes join product_files using (path) group by hash
) using (hash);
