-- name: tables
-- The rules read the settings from these tables. No setting is ever pasted into SQL text. A `prefix` is a commit hash
-- as the user wrote it, which may be abbreviated.
create or replace table derived.feature_aliases (name varchar, feature varchar);
create or replace table derived.fix_keywords (keyword varchar);
create or replace table derived.fix_corrections (prefix varchar, is_fix boolean);
create or replace table derived.named_commits (setting varchar, prefix varchar);
create or replace table derived.stated_links (setting varchar, prefix varchar, other_prefix varchar);
create or replace table derived.skipped_backports (branch varchar, prefix varchar);
create or replace table derived.state_words (word varchar, state varchar);
create or replace table derived.release_globs (pattern varchar);
create or replace table derived.role_globs (role varchar, patterns varchar[]);
