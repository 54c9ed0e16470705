-- The latest non-merge commits that pass the filters. `hashes` is a range on any branch, or NULL for HEAD's history.
create macro staging.feature_window(since, until, hashes, person, max_commits) as table
select hash, rank
from staging.commits_in_window(since, until, hashes, person)
where not is_merge and (hashes::varchar[] is not null or hash in (select hash from derived.landings))
order by rank desc, hash desc
limit max_commits;

create view staging.feature_commits as
with changed as (
    select hash, list_sort(list(path)) as changed_files from staging.code_changes group by hash
)

select
    hash,
    date,
    author,
    subject,
    body,
    type as conventional_type,
    scope,
    changed_files,
    list_sort(list_distinct([staging.folder(path) for path in changed_files])) as file_prefixes,
    feature,
    grouped_by,
    first_name,
    on_head
from staging.grouping
join staging.commits using (hash)
join changed using (hash);

-- The feature that a user means by a name. A name that was merged into another feature, by an alias or as a synonym,
-- means that feature. `grouped` is the name of a table with rows of staging.grouping.
create macro staging.feature_named(grouped, wanted) as table
select feature
from query_table(grouped)
where lower(wanted) in (feature, first_name, scope) or feature = staging.resolve_alias(lower(wanted))
order by feature != lower(wanted), not on_head, feature
limit 1;

-- The rows of the view features for some commits. `grouped` is the name of a table with hash and feature.
create macro staging.features_of(grouped) as table
with members as materialized (select hash, feature from query_table(grouped)),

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
        count(distinct fix_key) as fix_count,
        count(distinct person) as author_count,
        min(date) as first_date,
        max(date) as last_date
    from members
    join staging.commits using (hash)
    left join staging.fix_keys using (hash)
    group by feature
)

select
    feature, commit_count, fix_count, author_count, coalesce(file_prefixes, []) as file_prefixes, first_date, last_date
from totals
left join folders using (feature)
order by commit_count desc, feature;
