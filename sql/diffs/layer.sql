-- The lines that a non-merge commit removes from a file, or adds to it. A row for each line would take far more time
-- and space. One side of a file has several rows only if lines that are too long to keep stand among the others.
create table raw.changed_lines (
    hash varchar,
    path varchar,
    side varchar,
    runs integer[][],  -- Their numbers, as pairs: the first of a run, and the one after its last.
    lines varchar using compression zstd  -- With a newline between. NULL if they are too long.
);
