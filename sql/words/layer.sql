-- The words in the lines that a non-merge commit adds or removes.
create table raw.changed_words (
    hash varchar,
    -- Each once, with a space between. NULL if the lines of some file are unknown, as of a binary or a huge one.
    words varchar using compression zstd
);
