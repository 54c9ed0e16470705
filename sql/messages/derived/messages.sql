-- name: tables
-- The parsed message of each reachable commit. The Python class Message describes title, bare_title and type.
create or replace table derived.messages (
    hash varchar,
    title varchar,
    bare_title varchar,
    type varchar,
    is_breaking boolean,
    is_from_private_fork boolean,  -- Its subject is the one that GitHub gives a merge from an advisory's fork.
    opens_as_a_revert boolean,
    reverted_title varchar         -- The title that it quotes after the word "revert".
);

-- The pull requests that a commit merges or squashes, according to its message. `is_alone` is false if there are
-- several, which happens only when bors merges a batch.
create or replace table derived.pull_requests (hash varchar, target varchar, is_alone boolean);

-- The issues that a message refers to. What looks like a ticket may be an entity's id instead, so `as_an_id` has it in
-- the normalised form in which ids are compared.
create or replace table derived.issues (hash varchar, target varchar, closes boolean, as_an_id varchar);

-- The earlier commits that a message reverts, blames or follows up. Here and below, `prefix` is a hash, which may be
-- abbreviated, or a pull request such as #8 or !8.
create or replace table derived.citations (hash varchar, kind varchar, prefix varchar);

-- The originals that a backport or a cherry-pick names. A squashed backport names several, so `is_alone` is false.
create or replace table derived.picks (hash varchar, prefix varchar, is_alone boolean);

-- Each advisory that a message names, for whatever reason.
create or replace table derived.named_advisories (hash varchar, advisory varchar);
