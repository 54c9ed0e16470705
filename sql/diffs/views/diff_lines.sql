-- diff_lines: One row per line that a non-merge commit adds or removes, on all refs, as git show has it. They add up to
--     the additions and deletions of file_changes, except for a file that problems names.
-- grain: hash, path, side, line_number
-- path: The file's path as in file_changes, so after a rename the new one, for both sides.
-- side: added or removed.
-- line_number: From 1: in the new file for an added line, and in the old file for a removed one.
-- text: The line without its newline. The carriage return of a CRLF stays. A byte that is not UTF-8 is spelled like
--     \xff. NULL if the line is over 64 KiB.
create view diff_lines as
from staging.lines_of('staging.changed_lines');
