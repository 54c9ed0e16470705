-- hunks: One row per hunk of a non-merge commit, on all refs, as git show prints it with three lines of
--     context.
-- old_start: The first line on the old side.
-- old_lines: The number of lines on the old side, context included.
-- new_start: The first line on the new side.
-- new_lines: The number of lines on the new side, context included.
-- context: The text after the second @@, usually the enclosing function. NULL if there is none.
create view hunks as
select hash, path, old_start, old_lines, new_start, new_lines, context
from raw.hunks
semi join derived.commits using (hash);
