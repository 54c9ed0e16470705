-- name: tables
-- The commits that a ref has ever reached, numbered from 1 with parents first. The other tables use these numbers,
-- and 0 for a commit that is unknown. A commit whose changes are unknown has 0 for its parent.
create or replace table derived.replayed_commits (number integer, hash varchar, first_parent integer, is_sweep boolean);

-- The runs of HEAD's lines that have the same origin and true origin. Each is part of a run of `git blame`, from
-- start_line. The class Origins tells the three origins apart. Each line's first one is packed into a blob.
create or replace table derived.line_runs (
    path varchar, start_line integer, line_count integer, origin integer, true_start_line integer, true_origin integer,
    first_origins blob
);

-- Whose lines a non-merge commit touched. The class Touch says what the counts are.
create or replace table derived.touched_lines (
    number integer, path varchar, origin integer, line_count integer, code_count integer, neighbour_count integer,
    true_origin integer, first_origin integer, context_count integer, line_number integer
);

-- The true and the first origins of the lines that a commit carries or rewords. With these, a file is replayed without
-- those that they come from.
create or replace table derived.carried_origins (number integer, path varchar, runs blob, first_runs blob);

-- The entries of the files of revisions to ignore, each with the commit that it stands for. A file that is not there
-- has one row with neither.
create or replace table derived.ignored_revisions (revision varchar, path varchar, hash varchar);

-- name: ignore_file
select blob from derived.head_files where path = $path

-- name: ignored_revisions
select revision, path, ignored.hash, ignored.hash in (select hash from derived.commits) as is_known
from derived.ignored_revisions as ignored

-- name: passed_over
with ignored as (select hash from derived.ignored_revisions)

select number, case when hash in (from ignored) then 'ignored' else 'sweep' end
from derived.replayed_commits
where hash in (from ignored) or is_sweep

-- name: ages
select number, row_number() over (order by rank, hash) from derived.replayed_commits join derived.commits using (hash)

-- name: reachable
select
    hash,
    commits.parents,
    hash in (select hash from raw.problems where layer = 'lines' and path is null) as is_unreadable,
    subject,
    hash in (select hash from derived.landings) as is_on_head
from derived.commits
join raw.commits as written using (hash)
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

-- name: edit_count
select count(*) from raw.line_edits

-- name: head_paths
select path from derived.head_files where path in (select unnest($paths::varchar[]))

-- name: with_sources
-- Some paths, what their files were called before, and the files whose lines they carry if those are not traced yet.
with recursive sources as materialized (
    select path, old_path from raw.line_edits where old_path != path
    union
    select path, old_path
    from raw.carried_lines
    join derived.replayed_commits using (hash)
    anti join derived.carried_origins using (number, path)
    where old_path != path
),

related(path) as (
    select unnest($paths::varchar[])
    union
    select old_path from sources where path in (from related)
)

from related

-- name: edits
with edits as materialized (
    select hash, number, parent as place, parents[parent] as parent, path, old_path, is_traced, script,
        code_marks, added_marks
    from (from raw.line_edits where staging.is_among(hash, $hashes) and staging.is_among(path, $paths))
    join derived.replayed_commits using (hash)
    join derived.commits using (hash)
),

-- Where indentation is syntax, a line that moves into another block says something else.
renested as (
    select hash, path
    from raw.file_changes
    semi join edits using (hash, path)
    semi join (from derived.path_kinds where is_indented) using (path)
    where edit = 'indentation'
),

carries as (
    select
        hash, path, parent as place,
        list((old_path, runs, is_reworded is true or renested.hash is not null)) as carries
    from raw.carried_lines semi join edits using (hash, path) left join renested using (hash, path)
    group by hash, path, parent
)

select
    edits.number, path, coalesce(parents.number, 0), old_path, is_traced, script, code_marks, added_marks,
    case when runs is null or $with_all_carries then carries end, runs, first_runs
from edits
left join carries using (hash, path, place)
left join derived.carried_origins using (number, path)
left join derived.replayed_commits as parents on parents.hash = parent
order by place

-- name: runs
select path, origin, true_origin, first_origins
from derived.line_runs
where path in (select unnest($paths::varchar[]))
order by true_start_line

-- name: clear_runs
delete from derived.line_runs where path in (select unnest($paths::varchar[]))

-- name: erase_unreachable
-- The numbers have no gaps, so a commit leaves its number behind.
update derived.replayed_commits set hash = null where hash not in (select hash from derived.commits);
delete from derived.touched_lines where number in (select number from derived.replayed_commits where hash is null);
delete from derived.carried_origins where number in (select number from derived.replayed_commits where hash is null);
