-- The edit script of each file in which a commit differs from its first parent. A merge has one row, for the parent
-- that it takes the file from. If it edits the file itself, it has a row for every parent.
create table raw.line_edits (
    hash varchar,
    path varchar,
    parent integer,      -- The parent's position among the commit's parents, from 1.
    old_path varchar,    -- The file's path in that parent. NULL if the script starts from an empty file.
    is_traced boolean,   -- False if git could not compare the two versions. The script then only counts the lines.
    script blob,         -- The hunks, packed by `pack_triples` in gitledger/topics/lines/scripts.py.
    -- The marks have one byte for each line, and are NULL in a merge. Comments, blank lines and imports are not code.
    code_marks blob,     -- For each removed line: 1 for code, 2 for code that is carried, or else 0.
    added_marks blob     -- For each added line, 1 if it is a statement. NULL unless it is source code that was read.
);

-- The lines of a file that a commit moved, reformatted or reworded, grouped by the file that they come from.
create table raw.carried_lines (
    hash varchar,
    path varchar,
    parent integer,
    old_path varchar,    -- The file that had the lines in that parent.
    runs blob,           -- Runs of (first line, first old line, length), packed by `pack_triples`.
    is_reworded boolean  -- The lines are only similar to the old ones. Otherwise they differ in layout at most.
);
