-- Some lines of a file, at HEAD or as they once were.

-- name: file
select blob from derived.head_files where path = $path

-- name: is_missing
select exists (from raw.problems where list_contains(missing_objects, $blob))

-- name: runs
select true_origin, line_count from derived.line_runs where path = $path order by true_start_line, start_line

-- name: writers
-- The commits that wrote the lines, starting with the one that wrote most. Lines of unknown origin are left out.
with written as (
    select number, min(line) as start_line, count(*) as line_count
    from (select unnest($origins::integer[]) as number, unnest(range($first, $first + len($origins)))::integer as line)
    group by number
)

select hash, date, person, category, subject, start_line, line_count
from written
join derived.replayed_commits using (number)
join staging.commits using (hash)
join staging.verdicts using (hash)
order by line_count desc, rank desc, hash

-- name: changes
select hash, date, person, category, subject
from (from derived.replayed_commits where number in (select unnest($numbers::integer[])))
join staging.commits using (hash)
join staging.verdicts using (hash)
order by rank desc, hash

-- name: among_ancestors
select hash from staging.ancestors($commit::varchar) where hash in (select unnest($hashes::varchar[]))
