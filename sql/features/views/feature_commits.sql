-- feature_commits: One row per non-merge commit on HEAD that changes a source or test file, unless its
--     conventional type is chore, ci, build, docs, style or test.
-- grain: hash
-- conventional_type: The type that opens the subject, such as feat, in lower case. NULL if there is none.
-- scope: The declared scope or area, in lower case and before aliases. NULL if there is none.
-- changed_files: Its source and test files.
-- file_prefixes: The folders of changed_files. A file at the root adds none.
-- feature: The group that it belongs to.
-- grouped_by: How it got its feature: scope (it declares one), learnt (other commits to the same files declared one) or
--     path (from the paths of its files).
create view feature_commits as
select * exclude (first_name, on_head) from staging.feature_commits where on_head;
