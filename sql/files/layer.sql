create table raw.file_changes (
    hash varchar,
    path varchar,
    old_path varchar,
    change varchar,
    old_blob varchar,
    blob varchar,
    is_submodule boolean,
    additions integer,
    deletions integer,
    hunk_count integer,
    is_binary boolean,
    hunk_headers varchar,     -- The @@ lines, each after a newline. A row per hunk would triple the row count.
    -- The remaining columns are NULL for prose and data, and if the patch has no hunks or is over 128 KiB.
    edit varchar,             -- What changed: layout, indentation (the nesting of lines), comments, or code.
    adds_test boolean,        -- The patch adds more test declarations than it removes.
    test_lines integer,       -- The changed lines that belong to inline tests, as Rust has them.
    test_growth integer,      -- The lines added to inline tests, minus those removed from them.
    adds_api boolean,         -- The patch adds more public declarations than it removes.
    digest bigint,            -- A hash of the changed lines, without white space or inline tests.
    -- "Prints" are fingerprints: of the lines of code that the patch adds and removes. NULL if it is over 16 KiB.
    written_prints uinteger[],
    removed_prints uinteger[],
    adds_guard boolean,       -- A short patch has more null checks, bounds checks and handlers than before.
    -- The last two columns are filled only for changelogs, even if those are prose.
    announces_fix boolean,    -- The patch adds an entry that is listed as a fix.
    added_notes varchar       -- The added lines, unless there are too many to be about one change.
);

-- Each list item that a commit adds to a changelog or rewrites there.
create table raw.changelog_entries (
    hash varchar,
    path varchar,
    text varchar,
    heading varchar,  -- The nearest heading above the item. Empty if there is none.
    version varchar,  -- The release that it is listed under. NULL if it is unreleased or the release is unknown.
    is_new boolean    -- False if it only moves or rewords an item, or is nested under another.
);

-- Each file in which a merge differs from all its parents. The counts cover only the lines that the merge itself wrote.
-- They are NULL if its subject is a standard one, such as git or a forge generates.
create table raw.merge_changes (
    hash varchar,
    path varchar,
    blob varchar,
    additions integer,
    deletions integer,
    hunk_count integer
);
