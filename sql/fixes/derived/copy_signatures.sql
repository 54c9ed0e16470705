-- name: tables
-- Commits with a signature in common are the same change. Signatures and titles are stored as digests. Only the
-- signature of an edit to given paths has a title, which derived.copy_groups uses to tell a copy from a coincidence.
create or replace table derived.copy_signatures (hash varchar, signature bigint, title bigint);
