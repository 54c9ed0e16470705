-- name: tables
-- The reachable commits that a coding agent wrote or is credited in.
create or replace table derived.agents (hash varchar, agent varchar);
