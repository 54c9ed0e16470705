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
