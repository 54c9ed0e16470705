-- name: tables
-- What each reachable commit's message says by itself. The class Message says more of the first columns.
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

-- The pull requests that a message says its commit is. Only a batch that bors has merged is more than one.
create or replace table derived.pull_requests (hash varchar, target varchar, is_alone boolean);

-- What looks like a ticket may be an entity's id, so it is also spelled as those are compared.
create or replace table derived.issues (hash varchar, target varchar, closes boolean, as_an_id varchar);

-- A prefix is the start of a hash, or the number of a pull request with its mark.
create or replace table derived.citations (hash varchar, kind varchar, prefix varchar);

-- What a backport or a cherry-pick names as its original. A squashed one names several.
create or replace table derived.picks (hash varchar, prefix varchar, is_alone boolean);

-- Each advisory that a message names, for whatever reason.
create or replace table derived.named_advisories (hash varchar, advisory varchar);
