-- Each feature commit's feature, on all refs: the name of staging.votes, after synonyms, aliases and strays.
-- Only HEAD's commits teach, so no other branch changes HEAD's groups.

-- The name that an alias leads to stands for itself, so nothing folds it away.
create view staging.aliases as
select name, min(alias) as alias
from (select unnest([lower(name), lower(feature)]) as name, lower(feature) as alias from derived.feature_aliases)
group by name;

create macro staging.folded(feature_name) as
    coalesce((select alias from staging.aliases where name = feature_name), feature_name);

create macro staging.place_around(path) as regexp_replace('/' || path, '[^/]*$', '');

-- The rows for some commits, or with NULL for all. Every commit teaches, but only these need a group.
create macro staging.grouping_of(hashes) as table
with hinted as materialized (
    select rowid as id, *, hash in (select hash from derived.landings) as on_head from derived.feature_hints
),

hinted_files as materialized (select id, on_head, unnest(files, recursive := true) from hinted),

votes as materialized (from staging.votes('hinted', 'hinted_files')),

profiles as materialized (
    select name, path, count(*) as touch_count
    from hinted_files
    join (select id, name from votes where on_head and name is not null) using (id)
    group by all
),

names as materialized (
    select name, count(*) filter (on_head) as commit_count, count(*) as count_on_all_refs,
        rules.spelling(name) as spelling
    from votes
    where name is not null
    group by name
),

-- Synonyms: a name folds into a busier one if both the names and the files agree.
alike_names as materialized (
    select a.name, b.name as other from names as a join names as b using (spelling) where a.name != b.name
    union
    select unnest([short.name, long.name]), unnest([long.name, short.name])
    from (from names where rules.is_short(name)) as short
    join names as long on left(short.name, 1) = left(long.name, 1) and rules.abbreviates(short.name, long.name)
    union  -- A package's name has the project's in front: `stream` is `tokio-stream`.
    select unnest([short.name, long.name]), unnest([long.name, short.name])
    from names as short
    join names as long on short.name = regexp_extract(long.name, '^[a-z\d]+-(.+)', 1)
),

lengths as (select name, sqrt(sum(touch_count ^ 2)) as length from profiles group by name),

directions as materialized (
    select name, other, path, touch_count / length as part
    from alike_names join profiles using (name) join lengths using (name)
),

agreeing_names as (
    select own.name, own.other
    from directions as own
    join directions as others on others.name = own.other and others.other = own.name and others.path = own.path
    group by all
    having round(sum(own.part * others.part), 9) >= rules.least_likeness()
),

folds as materialized (
    select own.name, arg_max(others.name, (others.commit_count, others.name)) as synonym
    from agreeing_names
    join names as own using (name)
    join names as others on others.name = other
    group by own.name, own.commit_count
    having max((others.commit_count, others.name)) > (own.commit_count, own.name)
),

usual_names as (
    select names.name, coalesce(further.synonym, folds.synonym, names.name) as usual_name
    from names
    left join folds using (name)
    left join folds as further on further.name = folds.synonym
),

features_of_names as materialized (
    select usual_names.name, coalesce(own.alias, usual.alias, usual_name) as feature
    from usual_names
    left join staging.aliases as own using (name)
    left join staging.aliases as usual on usual.name = usual_name
),

-- Strays: a commit that has no name, or is alone with one that nobody meant, joins its nearest group.
sizes as materialized (
    select feature, sum(commit_count) as commit_count, sum(count_on_all_refs) as count_on_all_refs
    from names
    join features_of_names using (name)
    group by feature
),

members as materialized (
    select
        *,
        case when on_head then commit_count else count_on_all_refs end as group_size,
        feature is null or group_size = 1 and not is_meant and feature not in (select name from staging.aliases)
            as is_stray
    from votes
    left join features_of_names using (name)
    left join sizes using (feature)
    where staging.is_among(hash, hashes)
),

groups as (from sizes where commit_count > 1),

stray_touches as materialized (select id, path from hinted_files semi join (from members where is_stray) using (id)),

-- A place is a file, or the folder around one.
neighbours as (
    select place, feature, sum(touch_count) / sum(sum(touch_count)) over (partition by place) as share
    from (select *, unnest([path, staging.place_around(path)]) as place from profiles)
    join features_of_names using (name)
    semi join groups using (feature)
    where place in (select unnest([path, staging.place_around(path)]) from stray_touches)
    group by place, feature
),

nearest as (
    select id, arg_min(feature, (-file_score, -score, feature)) as feature
    from (
        select
            id,
            feature,
            round(sum(share), 9) as score,
            round(coalesce(sum(share) filter (place = path), 0), 9) as file_score
        from (select *, unnest([path, staging.place_around(path)]) as place from stray_touches)
        join neighbours using (place)
        group by id, feature
    )
    group by id
),

-- With no name and no neighbour, the busiest group is the best guess. A young history may have none yet.
last_resorts as (
    select
        id,
        coalesce(
            (select arg_min(feature, (-commit_count, feature)) from groups),
            min(regexp_replace(rules.stem(parse_filename(path)), '{python: features.hints.BRACKET}', '', 'g'))
        ) as feature
    from stray_touches
    group by id
)

select
    hash,
    type,
    scope,
    coalesce(nearest.feature, members.feature, last_resorts.feature) as feature,
    case when nearest.feature is null then grouped_by else 'path' end as grouped_by,
    name as first_name,
    on_head
from members
left join nearest using (id)
left join last_resorts using (id);

create view staging.grouping as from staging.grouping_of(null);
