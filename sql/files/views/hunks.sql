-- hunks: One row per hunk of a non-merge commit, on all refs, as git show prints it with three lines of
--     context. .gitattributes is ignored.
-- grain: hash, path, old_start, new_start
-- old_start: The first line on the old side.
-- old_lines: The number of lines on the old side, context included.
-- new_start: The first line on the new side.
-- new_lines: The number of lines on the new side, context included.
-- context: The text after the second @@, usually the enclosing function. NULL if there is none.
create view hunks as
with headers as (
    select hash, path, unnest(string_split(hunk_headers, chr(10))[2:]) as header
    from raw.file_changes
    semi join derived.commits using (hash)
),

-- A header reads "@@ -12,7 +12 @@ context". A missing count is 1.
sides as (
    select *, split_part(header, ' ', 2) as old, split_part(header, ' ', 3) as new from headers
)

select
    hash,
    path,
    -split_part(old, ',', 1)::integer as old_start,
    split_part(old || ',1', ',', 2)::integer as old_lines,
    split_part(new, ',', 1)::integer as new_start,
    split_part(new || ',1', ',', 2)::integer as new_lines,
    nullif(header[strlen(old) + strlen(new) + 9:], '') as context
from sides;
