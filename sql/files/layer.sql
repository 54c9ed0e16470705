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
    hunk_headers varchar,     -- The @@ lines, each after a newline. A row for each would triple all rows.
    -- The rest is NULL for prose and data, and if the patch has no hunks or is over 128 KiB.
    edit varchar,             -- What changed: layout, indentation (nesting too), comments, or code.
    adds_test boolean,        -- It has more test declarations than before.
    test_lines integer,       -- Changed lines among tests that stand inside the file.
    test_growth integer,      -- The added ones among those, less the removed ones.
    adds_api boolean,         -- It has more public declarations than before.
    digest bigint,            -- Of the changed lines, without white space or inline tests.
    written_prints uinteger[],  -- Of the lines of code that it writes and removes, if the patch is at most 16 KiB.
    removed_prints uinteger[],
    adds_guard boolean,       -- A short patch has more null checks, bounds checks and handlers than before.
    -- The last two are known for changelogs, prose or not, and no others.
    announces_fix boolean,    -- It adds an entry among the fixes.
    added_notes varchar       -- Its new lines, unless they are too many to be about one change.
);

-- Each item that a commit adds to the lists of a changelog, or writes anew there.
create table raw.changelog_entries (
    hash varchar,
    path varchar,
    text varchar,
    heading varchar,  -- The nearest one above it. Empty if there is none.
    version varchar,  -- That of the release which it stands under. NULL if that is the next one, or unknown.
    is_new boolean    -- It moves or rewords no item, and is no detail of the one above it.
);

-- The counts are of what the merge wrote itself. They are NULL if its subject is a stock line.
create table raw.merge_changes (
    hash varchar,
    path varchar,
    blob varchar,
    additions integer,
    deletions integer,
    hunk_count integer
);
