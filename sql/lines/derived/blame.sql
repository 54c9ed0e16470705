-- name: tables
-- The commits that a ref has ever reached, numbered from 1 with parents first. The other tables use these numbers,
-- and 0 for a commit that is unknown. A commit whose changes are unknown has 0 for its parent.
create or replace table derived.replayed_commits (number integer, hash varchar, first_parent integer, is_sweep boolean);

-- The runs of lines at HEAD that have the same origin (the commit that git blames) and the same true origin. The class
-- Origins explains the three origins. A run starts at true_start_line, and is part of the longer run of `git blame`
-- that starts at start_line. first_origins has the first origin of each of its lines, packed into a blob.
create or replace table derived.line_runs (
    path varchar, start_line integer, line_count integer, origin integer, true_start_line integer, true_origin integer,
    first_origins blob
);

-- The old lines that each non-merge commit touched, by file and origins. The class Touch explains the counts.
create or replace table derived.touched_lines (
    number integer, path varchar, origin integer, line_count integer, code_count integer, neighbour_count integer,
    true_origin integer, first_origin integer, context_count integer, line_number integer
);

-- The true origins (`runs`) and the first origins (`first_runs`) of the lines that a commit carries or rewords. With
-- these stored, a file can be replayed without replaying the files that those lines come from.
create or replace table derived.carried_origins (number integer, path varchar, runs blob, first_runs blob);

-- The entries of the ignore files, such as .git-blame-ignore-revs, each with the commit that it resolves to. A missing
-- file has one row in which revision and hash are NULL.
create or replace table derived.ignored_revisions (revision varchar, path varchar, hash varchar);

-- name: ignore_file
select blob from derived.head_files where path = $path

-- name: ignored_revisions
select revision, path, ignored.hash, ignored.hash in (select hash from derived.commits) as is_known
from derived.ignored_revisions as ignored

-- name: skipped
with ignored as (select hash from derived.ignored_revisions)

select number, case when hash in (from ignored) then 'ignored' else 'sweep' end
from derived.replayed_commits
where hash in (from ignored) or is_sweep

-- name: date_order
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
-- The given paths and all that are needed to replay them: the earlier names of their files, and the files that they
-- carry lines from, unless the origins of those lines are already stored.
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
    select hash, number, parent as parent_position, parents[parent] as parent, path, old_path, is_traced, script,
        code_marks, added_marks
    from (from raw.line_edits where staging.is_among(hash, $hashes) and staging.is_among(path, $paths))
    join derived.replayed_commits using (hash)
    join derived.commits using (hash)
),

-- Where indentation is syntax, as in Python, a line that moves into another block changes its meaning. Its carries then
-- count as rewordings.
reindented as (
    select hash, path
    from raw.file_changes
    semi join edits using (hash, path)
    semi join (from derived.path_kinds where is_indented) using (path)
    where edit = 'indentation'
),

carries as (
    select
        hash, path, parent as parent_position,
        list((old_path, runs, is_reworded is true or reindented.hash is not null)) as carries
    from raw.carried_lines semi join edits using (hash, path) left join reindented using (hash, path)
    group by hash, path, parent
)

select
    edits.number, path, coalesce(parents.number, 0), old_path, is_traced, script, code_marks, added_marks,
    case when runs is null or $with_all_carries then carries end, runs, first_runs
from edits
left join carries using (hash, path, parent_position)
left join derived.carried_origins using (number, path)
left join derived.replayed_commits as parents on parents.hash = parent
order by parent_position

-- name: runs
select path, origin, true_origin, first_origins
from derived.line_runs
where path in (select unnest($paths::varchar[]))
order by true_start_line

-- name: clear_runs
delete from derived.line_runs where path in (select unnest($paths::varchar[]))

-- name: erase_unreachable
-- The numbers must have no gaps, so an erased commit keeps its row and loses only its hash.
update derived.replayed_commits set hash = null where hash not in (select hash from derived.commits);
delete from derived.touched_lines where number in (select number from derived.replayed_commits where hash is null);
delete from derived.carried_origins where number in (select number from derived.replayed_commits where hash is null);
