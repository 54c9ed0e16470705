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
    added_marks blob     -- For each added line, 1 if it is a statement. NULL also for prose, and without a text.
);

-- The lines of a file that a commit moved, laid out anew or reworded, for each file that they come from.
create table raw.carried_lines (
    hash varchar,
    path varchar,
    parent integer,
    old_path varchar,    -- The file that had them there.
    runs blob,           -- As gitledger/topics/lines/scripts.py packs them.
    is_reworded boolean  -- They only resemble those lines, and do not say the same.
);
