-- features: One row per feature of HEAD's history.
-- feature: The group's name.
-- commit_count: Its rows in feature_commits.
-- fix_count: Those of them that are fixes.
-- author_count: Their distinct authors, by name.
-- file_prefixes: The five folders that most of them change, the busiest first.
-- first_date: The earliest author date among them.
-- last_date: The latest author date among them.

-- The features within some commits, or within all if the list is NULL.
create macro staging.features_among(hashes) as table
with members as materialized (
    select hash, feature from staging.grouping where hashes is null or hash in (select unnest(hashes))
),

folders as (
    select feature, min_by(folder, (-commit_count, folder), 5) as file_prefixes
    from (
        select feature, folder, count(*) as commit_count
        from members
        join staging.code_folders using (hash)
        group by all
    )
    group by feature
),

totals as (
    select
        feature,
        count(*) as commit_count,
        count(*) filter (is_fix) as fix_count,
        count(distinct author) as author_count,
        min(date) as first_date,
        max(date) as last_date
    from members
    join staging.commits using (hash)
    join classifications using (hash)
    group by feature
)

select
    feature, commit_count, fix_count, author_count, coalesce(file_prefixes, []) as file_prefixes, first_date, last_date
from totals
left join folders using (feature)
order by commit_count desc, feature;

create view features as from staging.features_among(null::varchar[]);

-- The last non-merge commits of HEAD that pass the commands' filters. A NULL leaves nothing out.
create macro staging.recent_commits(since, hashes, max_commits) as table
select hash, rank
from staging.head_commits
where not is_merge
    and staging.is_in_window(head_commits, since, null)
    and (hashes is null or hash in (select unnest(hashes)))
order by rank desc, hash desc
limit max_commits;
