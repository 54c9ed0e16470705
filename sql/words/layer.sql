-- The words in the lines that a non-merge commit adds or removes.
create table raw.changed_words (
    hash varchar,
    -- Each once, with a space between. NULL if git shows no lines of some file, as of a binary one.
    words varchar using compression zstd
);
