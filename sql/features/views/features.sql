-- features: One row per feature of HEAD's history.
-- grain: feature
-- feature: The group's name.
-- commit_count: The number of its rows in feature_commits.
-- fix_count: The number of fixes among its commits, with copies counted once.
-- author_count: The number of persons who wrote its commits.
-- file_prefixes: The five folders that its commits change most often, the most frequent first.
-- first_date: The earliest author date of its commits.
-- last_date: The latest author date of its commits.
create view features as
with landed as (from staging.grouping where on_head) from staging.features_of('landed');
