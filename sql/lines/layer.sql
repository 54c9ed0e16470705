-- Each file that differs from the commit's first parent. A merge has a row for the parent that it takes the
-- file from, or if it changes the file itself, for every parent.
create table raw.line_edits (
    hash varchar,
    path varchar,
    parent integer,      -- The parent's place among the commit's parents, from 1.
    old_path varchar,    -- The file's path there. NULL if the script starts from nothing.
    is_traced boolean,   -- False if git could not compare the two, so that the script only counts the lines.
    script blob,         -- As gitledger/topics/lines/scripts.py packs it.
    -- The marks are NULL in a merge. Comments, blank lines and imports are no code here.
    code_marks blob,     -- For each removed line: 1 for code, 2 for code that is carried, or else 0.
    insertion_marks blob -- For each hunk that removes nothing, 1 if it inserts code.
);

-- The lines of a file that a commit only moved or laid out anew, for each file that they come from.
create table raw.carried_lines (
    hash varchar,
    path varchar,
    parent integer,
    old_path varchar,    -- The file that had them there.
    runs blob            -- As gitledger/topics/lines/scripts.py packs them.
);
