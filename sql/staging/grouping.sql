-- Each feature commit's feature: declared, else learnt, else named after its paths.
-- Scores are rounded before they are compared, so that the order of summing cannot break a tie.

create macro staging.folded(feature_name) as
    coalesce((select min(lower(feature)) from derived.feature_aliases where lower(name) = feature_name), feature_name);

create view staging.grouping as
with declarations as materialized (
    select hash, type, action, rules.first_scope(scope) as scope
    from staging.subjects
    semi join staging.code_changes using (hash)
    where not rules.is_noise_type(type)
),

scopes as (
    select scope, staging.folded(scope) as declared
    from (select distinct scope from declarations)
    where rules.is_usable_scope(scope) and scope not in (select id from staging.entity_ids)
),

candidates as materialized (
    from declarations left join scopes using (scope)
),

-- A commit has one vote, shared among its files.
touches as materialized (
    select hash, path, declared, weight / sum(weight) over (partition by hash) as weight
    from (
        select hash, path, declared, rules.file_weight(role, churn, count(*) over (partition by path)) as weight
        from staging.code_changes
        join candidates using (hash)
    )
),

-- Learnt: the scopes that other commits declared for the same files.
file_scopes as (
    select path, declared as feature, sum(weight) as votes, votes / sum(votes) over (partition by path) as share
    from touches
    group by path, declared
    qualify declared is not null and row_number() over (partition by path order by round(votes, 9) desc, declared) <= 12
),

learnt_votes as (
    select hash, feature, sum(weight * share) as score
    from touches
    join file_scopes using (path)
    where declared is null
    group by all
),

learnt as materialized (
    select hash, arg_min(feature, (-rules.rating(score, feature, action), feature)) as feature
    from learnt_votes
    join candidates using (hash)
    group by hash
    having round(sum(score), 9) >= rules.least_support()
),

-- Path: descend from the root until a prefix is small enough to be one feature.
segmented as (
    select
        path,
        [part for part in parts[:-2] || [rules.stem(parts[-1])] if not rules.is_generic_segment(part)] as segments
    from (select path, string_split(lower(path), '/') as parts from (select distinct path from touches))
),

prefixes as materialized (
    select
        path,
        depth,
        segments[depth] as name,
        array_to_string(segments[:depth], '/') as prefix,
        depth = len(segments) as is_last
    from (select *, generate_subscripts(segments, 1) as depth from segmented)
),

large_prefixes as (
    select prefix
    from touches
    join (from prefixes where not is_last) using (path)
    group by prefix
    having count(distinct hash) > rules.largest_share() * (select count(*) from candidates)
),

first_small as (
    select path, arg_min(name, depth) as name
    from prefixes
    where is_last or prefix not in (from large_prefixes)
    group by path
),

-- Beside a top folder `net`, the folder `net-tls` is named `tls`.
file_names as (
    select
        path,
        case
            when split_part(name, '-', 1) in (select name from prefixes where depth = 1 and not is_last)
                then regexp_replace(name, '^[^-]+-(.)', '\1')
            else name
        end as name
    from first_small
),

-- A file such as src/main.rs has only generic segments, and hardly counts beside one that has a name.
path_votes as (
    select
        hash,
        coalesce(name, rules.stem(lower(parse_filename(path)))) as feature,
        sum(case when name is null then weight / 10 else weight end) as score
    from touches
    anti join learnt using (hash)
    left join file_names using (path)
    where declared is null
    group by all
),

by_path as (
    select hash, staging.folded(feature) as feature
    from (
        select hash, arg_min(feature, (-rules.rating(score, feature, action), feature)) as feature
        from path_votes
        join candidates using (hash)
        group by hash
    )
)

select
    hash,
    type,
    case when declared is not null then scope end as scope,
    coalesce(declared, learnt.feature, by_path.feature) as feature,
    case
        when declared is not null then 'scope'
        when learnt.feature is not null then 'learnt'
        else 'path'
    end as grouped_by
from candidates
left join learnt using (hash)
left join by_path using (hash);
