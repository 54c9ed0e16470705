-- The name that each feature commit, on any ref, first gets: declared, else learnt, else that of its paths.
-- Only HEAD's commits teach. Scores are rounded before they are compared, so the order of summing breaks no tie.
create view staging.votes as
with declarations as materialized (
    select hash, type, action, rules.first_scope(scope) as scope, hash in (select hash from derived.landings) as on_head
    from staging.subjects
    semi join staging.code_changes using (hash)
    where not rules.is_noise_type(type)
),

path_names as materialized (from staging.path_names),

-- An id that an entity has ever had, as in feat(work-12), names a task and no feature.
scopes as materialized (
    select scope, rules.scope_name(scope) as declared
    from (select distinct scope from declarations)
    where rules.is_usable_scope(scope)
        and scope not in (select lower(id) from derived.entity_steps where rules.is_distinctive_id(id))
),

habits as (
    select avg((declared is not null)::int) >= rules.habitual_share() as writes_scopes
    from declarations
    left join scopes using (scope)
    where on_head
),

candidates as materialized (
    select
        * exclude (declared, writes_scopes),
        declared is not null and (type is not null or writes_scopes is true) as is_meant,
        case when is_meant or not exists (from path_names where project_name = declared) then declared end as declared
    from declarations
    cross join habits
    left join scopes using (scope)
),

-- A commit has one vote, shared among its files.
touches as materialized (
    select * replace (weight / sum(weight) over (partition by hash) as weight)
    from (
        select hash, path, name, declared, candidates.on_head, rules.file_weight(role, churn, commit_count) as weight
        from staging.code_changes
        join path_names using (path)
        join candidates using (hash)
    )
),

-- Learnt: the scopes that other commits declared for the same files. One that may be there by chance must recur.
taught_scopes as (
    select declared from candidates where on_head group by declared having count(*) > 1 or bool_or(is_meant)
),

file_scopes as (
    select path, declared, sum(weight) as votes, votes / sum(votes) over (partition by path) as share
    from touches
    where on_head
    group by path, declared
    qualify declared in (from taught_scopes where declared is not null)
        and row_number() over (partition by path order by round(votes, 9) desc, declared) <= 12
),

learnt_votes as materialized (
    select hash, file_scopes.declared as name, sum(weight * share) as score
    from touches
    join file_scopes using (path)
    where touches.declared is null
    group by hash, file_scopes.declared
    qualify round(sum(score) over (partition by hash), 9) >= rules.least_support()
),

path_votes as (
    select hash, name, sum(weight) * rules.name_weight(name) as score
    from touches
    anti join learnt_votes using (hash)
    where declared is null and name is not null
    group by hash, name
),

-- The commits of one pull request or task vote together, and those with a scope vote for that.
voters as materialized (
    select
        * exclude (action),
        coalesce(batch, hash) as ballot_box,
        case when declared is null then rules.as_words(action) end as subject_words
    from candidates
    left join staging.batches using (hash)
),

ballots as (
    select ballot_box, name, rules.rating(score, name, subject_words) as score, is_learnt
    from (select *, true as is_learnt from learnt_votes union all select *, false from path_votes)
    join voters using (hash)
    union all
    select batch, declared, 1, true from voters where batch is not null and declared is not null
),

winners as (
    select ballot_box, unnest(arg_min({'name': name, 'is_learnt': is_learnt}, (-score, name)))
    from (
        select ballot_box, name, round(sum(score), 9) as score, bool_or(is_learnt) as is_learnt
        from ballots
        group by all
    )
    group by ballot_box
)

select
    hash,
    type,
    case when declared is not null then scope end as scope,
    coalesce(declared, name) as name,
    case when declared is not null then 'scope' when is_learnt then 'learnt' else 'path' end as grouped_by,
    is_meant,
    on_head
from voters
left join winners using (ballot_box);
