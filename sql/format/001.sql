-- Format 1. A released file is never edited: a change to the format is the next numbered file.
-- There are no keys or indexes, which would triple the size and the time to load.
create schema raw;

create table raw.formats (version integer);

create table raw.updates (
    update_id bigint,
    observed_at timestamptz,
    git_dir varchar,
    inputs map(varchar, varchar),  -- All but the refs that the content depends on, mostly as digests.
    objects_stamp varchar,         -- Changes when objects arrive, so missing ones are sought only then.
    commits_added bigint,
    commits_removed bigint
);

-- The last event of each ref says where it is now.
create table raw.ref_events (
    update_id bigint,
    full_name varchar,
    kind varchar,
    old_hash varchar,
    new_hash varchar
);

-- Names are as written, before the mailmap. Times are seconds since the epoch.
create table raw.commits (
    hash varchar,
    parents varchar[],
    author_time bigint,
    utc_offset_minutes integer,
    author varchar,
    author_email varchar,
    commit_time bigint,
    committer varchar,
    committer_email varchar,
    subject varchar,
    wrapped_subject varchar,  -- The first paragraph, if the subject joins several lines of it.
    body varchar,
    has_changes boolean       -- False if git could not compare it with its parent.
);

create table raw.trailers (hash varchar, key varchar, value varchar);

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
    adds_api boolean,         -- It has more public declarations than before.
    digest bigint             -- Of the changed lines, without white space.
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

-- An entity file as a commit leaves it. A deleted or unreadable one repeats its last snapshot.
create table raw.entity_versions (
    hash varchar,
    path varchar,
    blob varchar,
    old_path varchar,
    old_blob varchar,
    type varchar,
    declared_id varchar,
    title varchar,
    attribute_names varchar[],
    attribute_values varchar[],
    criteria_texts varchar[],
    criteria_checked boolean[],
    resolution varchar
);

create table raw.entity_events (
    hash varchar,
    path varchar,
    kind varchar,
    attribute_changes struct(field varchar, from_value varchar, to_value varchar)[],
    criteria_changes struct(text varchar, action varchar, is_checked boolean)[]
);

create table raw.problems (
    hash varchar,
    path varchar,
    kind varchar,
    detail varchar,
    missing_objects varchar[]
);

-- Commits to read again as soon as they are reachable. Until then their facts stay as they are.
create table raw.outdated (hash varchar);
