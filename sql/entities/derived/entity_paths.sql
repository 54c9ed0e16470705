-- name: tables
-- This derivation has no table of its own. It adds rows to derived.paths.
select null

-- name: unknown
select distinct path from raw.entity_versions anti join derived.paths using (path) where staging.is_among(hash, $hashes)
