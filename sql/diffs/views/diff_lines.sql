-- diff_lines: One row per line that a non-merge commit adds or removes, on all refs, as git show prints it. The rows
--     add up to the additions and deletions of file_changes, except for a file that is listed in problems.
-- grain: hash, path, side, line_number
-- path: The file's path as in file_changes. For a rename it is the new path, on both sides.
-- side: added or removed.
-- line_number: The line's number, from 1: in the new file for an added line, and in the old file for a removed one.
-- text: The line without its newline. The carriage return of a CRLF stays. A byte that is not UTF-8 is spelled like
--     \xff. NULL if the line is over 64 KiB.
create view diff_lines as
from staging.lines_of('staging.changed_lines');
