-- name: groups
with recent as (
    from staging.grouping semi join staging.feature_window($since, $until, $hashes, $author, $max_commits) using (hash)
)

from staging.features_of('recent')

-- name: of_commits
select hash, feature from staging.grouping_of($hashes)

-- name: find
with landed as (from staging.grouping where on_head) from staging.feature_named('landed', $name)

-- name: commits
with known as materialized (from staging.feature_commits)

select hash, date, author, subject, body, conventional_type, scope, changed_files, file_prefixes, feature, grouped_by
from known
semi join staging.feature_named('known', $name) using (feature)
join staging.feature_window($since, $until, $hashes, $author, $max_commits) as recent using (hash)
order by recent.rank desc, hash desc

-- name: names
select distinct unnest([feature, coalesce(first_name, feature), coalesce(scope, feature)]) as name
from staging.grouping
where on_head or $on_all_refs
union
select name from staging.aliases
order by name

-- name: recent_commits
select left(hash, 7) as commit_hash, subject, body, changed_files, conventional_type, file_prefixes
from feature_commits
join staging.feature_window(null, null, null, null, $max_commits) using (hash)
order by rank desc, hash desc
