-- features: One row per feature of HEAD's history.
-- grain: feature
-- feature: The group's name.
-- commit_count: Its rows in feature_commits.
-- fix_count: Those of them that are fixes, with copies counted once.
-- author_count: The persons who wrote them.
-- file_prefixes: The five folders that most of them change, the busiest first.
-- first_date: The earliest author date among them.
-- last_date: The latest author date among them.
create view features as
with landed as (from staging.grouping where on_head) from staging.features_of('landed');
