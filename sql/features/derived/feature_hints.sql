-- name: tables
-- The evidence about its feature that each reachable commit gives on its own. The Python class FeatureHints describes
-- the columns. `words` is NULL for a commit that gets no feature, because of its type or as it changes no source or
-- test.
create or replace table derived.feature_hints (
    hash varchar,
    type varchar,
    scope varchar,           -- The first scope, if it could name a feature.
    declared varchar,        -- The feature name that the scope declares.
    words varchar,           -- The words of its title.
    ticket varchar,
    linked_project varchar,
    files struct(path varchar, weight double)[]  -- Its source and test files, each with its weight in the vote.
);
