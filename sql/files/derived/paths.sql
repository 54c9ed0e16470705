-- name: tables
create or replace table derived.paths (path varchar, role varchar);

-- name: unknown
select path
from (
    select path from raw.file_changes where staging.is_among(hash, $hashes)
    union select path from raw.merge_changes where staging.is_among(hash, $hashes)
    union select path from derived.head_files where staging.is_among(path, $head_paths)
)
anti join derived.paths using (path)

-- name: role_globs
select role, patterns from derived.role_globs

-- name: erase_unreachable
delete from derived.paths
where path not in (
    select path from raw.file_changes
    union select path from raw.merge_changes
    union select path from derived.head_files
)
