-- name: has_path
select exists (from derived.paths where staging.matches(path, $path, $is_glob))
