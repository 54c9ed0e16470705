-- name: tables
-- What each reachable commit says about features by itself. Only a commit that gets a feature has words.
create or replace table derived.feature_hints (
    hash varchar,
    type varchar,
    scope varchar,           -- The first scope, if it could name a feature.
    declared varchar,        -- The name that this scope stands for.
    words varchar,           -- Those of its subject.
    ticket varchar,
    linked_project varchar,
    files struct(path varchar, weight double)[]  -- Its source and test files, each with what it says about the commit.
);

-- name: add
insert into derived.feature_hints
with changes as (
    select hash, list({'path': path, 'weight': rules.change_weight(role, churn)} order by path) as files
    from staging.code_changes
    where staging.is_among(hash, $hashes)
    group by hash
),

arrived as (
    select
        hash, type, action, body, files,
        rules.first_scope(scope) as first_scope,
        regexp_extract(subject, '\b[A-Z][A-Z0-9]+-\d+\b') as ticket,
        not rules.is_noise_type(type) and files is not null as gets_a_feature
    from raw.commits
    join (from derived.messages where staging.is_among(hash, $hashes)) using (hash)
    left join changes using (hash)
),

scoped as (select *, case when rules.is_usable_scope(first_scope) then first_scope end as scope from arrived)

select
    hash,
    type,
    scope,
    rules.scope_name(scope),
    case when gets_a_feature then rules.as_words(action) end,
    case when rules.is_ticket(ticket) then ticket end,
    rules.linked_project(body),
    files
from scoped
