-- The first name of each commit that gets a feature, on any ref, before grouping.sql merges names. It is
--   1. the scope that the commit declares, or else
--   2. a scope that is learnt from other commits to the same files, or else
--   3. the name that its paths suggest.
-- In the last two cases its files vote, by their weights. All statistics come from HEAD's history.
--
-- Scores are rounded before they are compared, so that floating-point error cannot decide a tie. For speed, commits are
-- identified by a row number (`id`), and totals are joined instead of being computed with window functions.
create macro staging.votes(commits, changes) as table
with path_names as materialized (from staging.path_names(changes, commits)),

-- A scope that has ever been an entity's id, as in feat(work-12), names a task and not a feature.
declarations as materialized (
    select
        id, hash, type, scope, words, on_head,
        case when scope not in (select lower(id) from derived.entity_steps where is_distinctive_id)
            then declared end as declared
    from query_table(commits)
    where words is not null
),

habits as (
    select avg((declared is not null)::int) >= rules.least_share_of_scoped_commits() as writes_scopes
    from declarations
    where on_head
),

project as (
    select name, bool_or(is_sure) as is_sure
    from (select unnest(any_value(project_names), recursive := true) from path_names)
    group by name
),

-- The commits of one pull request or task share a ballot box, and so vote together. A scope is deliberate if it comes
-- with a type, as in `feat(x):`, or if the project habitually writes scopes. A scope that is the project's name is
-- dropped, unless it is deliberate and that name is only an unsure guess.
voters as materialized (
    select
        * exclude (declared, writes_scopes, name, is_sure),
        declared is not null and (type is not null or writes_scopes is true) as is_deliberate,
        case when own.name is null or is_deliberate and not is_sure then declared end as declared,
        hash(coalesce(batch, hash)) as ballot_box
    from declarations
    cross join habits
    left join project as own on own.name = declarations.declared
    left join staging.batches using (hash)
),

weighed as materialized (
    select id, path_id, weight * file_weight as weight
    from query_table(changes)
    join (select path, path_id, rules.file_weight(commit_count) as file_weight from path_names) using (path)
),

-- A commit has one vote, shared among its files.
touches as materialized (
    select id, path_id, declared, on_head, weight / whole as weight
    from weighed
    join (select id, sum(weight) as whole from weighed group by id) using (id)
    join voters using (id)
),

-- The scopes that other commits can learn. A scope that is not deliberate must have been used more than once.
learnable_scopes as (
    select declared as name, rules.as_words(declared) as name_words
    from voters
    where on_head and declared is not null
    group by declared
    having count(*) > 1 or bool_or(is_deliberate)
),

file_votes as materialized (
    select path_id, declared as name, sum(weight) as votes from touches where on_head group by all
),

-- Each scope's share of a file's votes. The votes of commits without a scope count towards the total.
file_scopes as materialized (
    select path_id, name, name_words, votes / all_votes as share
    from (
        select path_id, sum(votes) as all_votes,
            unnest(min_by({'name': name, 'votes': votes}, (-round(votes, 9), name), rules.most_scopes_of_a_file()),
                recursive := true)
        from file_votes
        group by path_id
    )
    join learnable_scopes using (name)
),

undeclared as materialized (
    select id, path_id, weight, ballot_box, words from touches join voters using (id) where touches.declared is null
),

-- The commits without a scope whose files have enough votes for scopes that one can be learnt.
supported as materialized (
    select id
    from undeclared
    join (select path_id, sum(share) as share from file_scopes group by path_id) using (path_id)
    group by id
    having round(sum(weight * share), 9) >= rules.least_share_to_learn_a_scope()
),

-- Each file votes for its scopes if the commit can learn one, and otherwise for the name of its path. A commit of a
-- batch that declares a scope votes for that, which can sway the others.
ballots as (
    select ballot_box, name, rules.rating(weight * share, name_words, words) as score, true as is_learnt
    from undeclared
    semi join supported using (id)
    join file_scopes using (path_id)
    union all
    select ballot_box, name, rules.rating(weight * rules.name_weight(name), rules.as_words(name), words), false
    from undeclared
    anti join supported using (id)
    join path_names using (path_id)
    where name is not null
    union all
    select ballot_box, declared, 1, true from voters where batch is not null and declared is not null
),

tallies as materialized (
    select ballot_box, name, round(sum(score), 9) as score, bool_or(is_learnt) as is_learnt from ballots group by all
),

winners as (
    select ballot_box, min(name) as name, arg_min(is_learnt, name) as is_learnt
    from tallies
    semi join (select ballot_box, max(score) as score from tallies group by all) using (ballot_box, score)
    group by ballot_box
)

select
    id,
    hash,
    type,
    case when declared is not null then scope end as scope,
    coalesce(declared, name) as name,
    case when declared is not null then 'scope' when is_learnt then 'learnt' else 'path' end as grouped_by,
    is_deliberate,
    on_head
from voters
left join winners using (ballot_box);
