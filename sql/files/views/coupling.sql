-- coupling: One row per ordered pair of files at HEAD that changed in the same commit. Generated and
--     vendored files, commits by bots other than coding agents, and commits of over 30 files do not count.
-- grain: path, other_path
-- other_path: The file that changed together with path.
-- commit_count: The commits that changed both.
-- strength: commit_count as a share of all the counted commits that changed path, from 0 to 1.
create view coupling as
with small_commits as (
    select hash from raw.file_changes group by hash having count(*) <= rules.most_files_changed_together()
),

touches as materialized (
    select distinct hash, current_path as path
    from staging.file_lineage
    semi join small_commits using (hash)
    semi join (from staging.commits where not is_routine) using (hash)
    semi join derived.paths on paths.path = current_path and role not in ('generated', 'vendored')
),

pairs as (
    select one.path, other.path as other_path, count(*) as commit_count
    from touches as one
    join touches as other on other.hash = one.hash and other.path != one.path
    group by all
)

select path, other_path, commit_count, commit_count / path_commit_count as strength
from pairs
join (select path, count(*) as path_commit_count from touches group by path) using (path);
