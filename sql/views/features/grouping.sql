-- The three ways in which a commit gets its feature.

create view staging.code_changes as
select hash, path, role, coalesce(additions + deletions, 0) as churn
from raw.file_changes
join derived.paths using (path)
semi join derived.landings using (hash)
where role in ('source', 'test');

create macro staging.folded(feature_name) as
    coalesce((select min(lower(feature)) from derived.feature_aliases where lower(name) = feature_name), feature_name);

create view staging.grouping as
with declarations as (
    select hash, type, action, rules.first_scope(scope) as scope from staging.subjects where not rules.is_noise_type(type)
),

scopes as (
    select scope, staging.folded(scope) as declared
    from (select distinct scope from declarations)
    where rules.is_usable_scope(scope) and scope not in (select lower(id) from derived.entity_steps where rules.is_distinctive_id(id))
),

candidates as materialized (
    select hash, type, scope, declared, action
    from declarations
    semi join staging.code_changes using (hash)
    left join scopes using (scope)
),

-- A commit's vote is shared among its files. Larger changes weigh more, and tests less.
touches as materialized (
    select hash, path, declared, weight / sum(weight) over (partition by hash) as weight
    from (select *, if(role = 'test', 0.3, 1) * sqrt(1 + churn) as weight from staging.code_changes)
    join candidates using (hash)
),

words as materialized (
    select distinct hash, unnest(regexp_extract_all(action, '[a-z][a-z0-9]+')) as word
    from candidates
    where declared is null
),

-- Learnt: the scopes that other commits declared for the same files.
file_scopes as (
    select path, declared as feature, sum(weight) / (0.5 + sum(sum(weight)) over (partition by path)) as share
    from touches
    where declared is not null
    group by path, declared
    qualify row_number() over (partition by path order by round(sum(weight), 9) desc, declared) <= 12
),

learnt_votes as (
    select hash, feature, sum(weight * share) as score
    from touches
    join file_scopes using (path)
    where declared is null
    group by all
),

learnt as materialized (
    select learnt_votes.hash, arg_min(feature, (-round(score * if(word is null, 1, 5), 9), feature)) as feature
    from learnt_votes
    left join words on words.hash = learnt_votes.hash and word = feature
    group by all
),

-- Path: descend from the root until a prefix is small enough to be one feature.
segmented as (
    select
        path,
        [part for part in parts[:-2] || [rules.stem(parts[-1])] if not rules.is_generic_segment(part)] as segments
    from (select path, string_split(lower(path), '/') as parts from (select distinct path from touches))
),

prefixes as materialized (
    select path, depth, segments[depth] as name, array_to_string(segments[:depth], '/') as prefix, depth = len(segments) as is_last
    from (select *, generate_subscripts(segments, 1) as depth from segmented)
),

small_prefixes as (
    select prefix
    from touches
    join prefixes using (path)
    group by prefix
    having count(distinct hash) <= rules.largest_share() * (select count(*) from candidates)
),

file_names as (
    select path, arg_min(name, depth) as name
    from prefixes
    where is_last or prefix in (from small_prefixes)
    group by path
),

path_votes as (
    select hash, coalesce(name, rules.stem(lower(parse_filename(path)))) as feature, sum(weight * if(name is null, 0.1, 1)) as score
    from touches
    anti join learnt using (hash)
    left join file_names using (path)
    where declared is null
    group by all
),

by_path as (
    select path_votes.hash, arg_min(feature, (-round(score * if(word is null, 1, 5), 9), feature)) as feature
    from path_votes
    left join words on words.hash = path_votes.hash and word = feature
    group by all
)

select
    hash,
    type,
    case when declared is not null then scope end as scope,
    coalesce(declared, learnt.feature, staging.folded(by_path.feature)) as feature,
    case when declared is not null then 'scope' when learnt.feature is not null then 'learnt' else 'path' end as grouped_by
from candidates
left join learnt using (hash)
left join by_path using (hash);
