-- hotspots: One row per source or test file at HEAD, followed through renames. Commits by bots do not count,
--     and those by coding agents do.
-- grain: path
-- commit_count: The commits that changed it.
-- fix_count: The fixes among those commits, with copies counted once.
-- author_count: The persons who wrote those commits.
-- churn: The lines that those commits added to the file plus those that they deleted. NULL if no count is known.
-- last_date: The latest author date of those commits.
create view hotspots as
with touches as (
    select current_path as path, hash, sum(additions + deletions) as churn
    from staging.file_lineage
    group by current_path, hash
),

totals as (
    select
        path,
        count(*) as commit_count,
        count(distinct fix_key) as fix_count,
        count(distinct person) as author_count,
        sum(churn)::bigint as churn,
        max(date) as last_date
    from touches
    join staging.commits using (hash)
    left join staging.fix_keys using (hash)
    where not is_routine
    group by path
)

select
    path,
    coalesce(commit_count, 0) as commit_count,
    coalesce(fix_count, 0) as fix_count,
    coalesce(author_count, 0) as author_count,
    case when totals.path is null then 0 else churn end as churn,
    last_date
from derived.head_files
join derived.paths using (path)
left join totals using (path)
where role in ('source', 'test')
order by commit_count desc, path;
