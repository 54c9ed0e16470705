-- name: tables
-- The commits that HEAD has ever reached, numbered from 1 with parents first. The other tables use these numbers,
-- and 0 for a commit that is unknown. A commit whose changes are unknown has 0 for its parent.
create or replace table derived.replayed_commits (number integer, hash varchar, first_parent integer);

create or replace table derived.line_runs (path varchar, start_line integer, line_count integer, origin integer);

-- Whose lines a non-merge commit removed, how many of those were code, and whose lines it inserted others beside.
create or replace table derived.touched_lines (
    number integer, path varchar, origin integer, line_count integer, code_count integer, neighbour_count integer
);

-- The entries of HEAD's .git-blame-ignore-revs.
create or replace table derived.ignored_revisions (revision varchar);

-- name: ignore_file
select blob from derived.head_files where path = $path

-- name: ignored_revisions
select revision from derived.ignored_revisions

-- name: ignored_numbers
select number from derived.replayed_commits where hash in (select revision from derived.ignored_revisions)

-- name: landed
select hash, parents, hash in (select hash from raw.problems where layer = 'lines' and path is null) as is_unreadable
from derived.commits
semi join derived.landings using (hash)
where staging.is_among(hash, $hashes)
order by rank, hash

-- name: numbers
select hash, number from derived.replayed_commits where hash in (select unnest($hashes::varchar[]))

-- name: count
select count(*) from derived.replayed_commits

-- name: first_parents
select first_parent from derived.replayed_commits order by number

-- name: head
select number from derived.replayed_commits where hash = (select hash from raw.refs where full_name = 'HEAD')

-- name: edited_paths
select distinct path from raw.line_edits where staging.is_among(hash, $hashes)

-- name: head_paths
select path from derived.head_files where path in (select unnest($paths::varchar[]))

-- name: with_former_paths
with recursive renames as materialized (
    select distinct path, old_path from raw.line_edits where old_path != path
),

related(path) as (
    select unnest($paths::varchar[])
    union
    select old_path from renames where path in (from related)
)

from related

-- name: edits_at
with edits as materialized (
    select number, parent as place, parents[parent] as parent, path, old_path, is_traced, script, code_marks
    from (from raw.line_edits where path in (select unnest($paths::varchar[])))
    join derived.replayed_commits using (hash)
    join derived.commits using (hash)
)

select edits.number, path, coalesce(parents.number, 0), old_path, is_traced, script, code_marks
from edits
left join derived.replayed_commits as parents on parents.hash = parent
order by place

-- name: edits_of
select hash, path, old_path, is_traced, script, code_marks
from raw.line_edits
where hash in (select unnest($hashes::varchar[]))

-- name: runs
select path, line_count, origin
from derived.line_runs
where path in (select unnest($paths::varchar[]))
order by start_line

-- name: clear_runs
delete from derived.line_runs where path in (select unnest($paths::varchar[]))
