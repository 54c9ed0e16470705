-- Some lines of a file at HEAD.

-- name: file
select blob, (select coalesce(sum(line_count), 0) from derived.line_runs where path = $path)
from derived.head_files
where path = $path

-- name: writers
-- The commits that wrote them, the one that wrote most first. A line whose origin is unknown has none.
with runs as (
    select true_origin as number, greatest(true_start_line, $first) as first_line,
        least(true_start_line + line_count - 1, $last) - first_line + 1 as line_count
    from derived.line_runs
    where path = $path and true_start_line <= $last and true_start_line + line_count > $first
),

written as (
    select number, min(first_line) as start_line, sum(line_count)::bigint as line_count from runs group by number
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
