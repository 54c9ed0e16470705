-- name: tables
-- Commits with a sign in common are the same change. Signs and titles are digests. Only the sign of an edit in place
-- has the title, which derived.copy_groups needs.
create or replace table derived.copy_signs (hash varchar, sign bigint, title bigint);
