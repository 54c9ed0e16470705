create view staging.changed_lines as
from raw.changed_lines semi join derived.commits using (hash);

-- Expands rows of raw.changed_lines into one row per line. `stretches` is the name of a table with such rows.
create macro staging.lines_of(stretches) as table
select
    hash,
    path,
    side,
    unnest(flatten([range(run[1], run[2]) for run in runs]))::integer as line_number,
    unnest(string_split(lines, chr(10))) as text
from query_table(stretches);
