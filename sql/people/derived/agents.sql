-- name: tables
-- The reachable commits that have a coding agent behind them.
create or replace table derived.agents (hash varchar, agent varchar);
