-- The words in the lines that a non-merge commit adds or removes.
create table raw.changed_words (
    hash varchar,
    -- The distinct words, separated by spaces. NULL if the changed lines of any file are unknown, as in a binary or
    -- huge one.
    words varchar using compression zstd
);
