-- The lines that a non-merge commit removes from a file or adds to it, normally as one row for each side. A row for
-- each line would take far more time and space. A side is split into several rows only around lines that are too long
-- to keep.
create table raw.changed_lines (
    hash varchar,
    path varchar,
    side varchar,
    runs integer[][],  -- The line numbers, as half-open ranges: [8, 10] means lines 8 and 9.
    lines varchar using compression zstd  -- The lines, separated by newlines. NULL if they are too long.
);
