-- name: history
-- Three lists: the commits that match the text best, the evidence from history about each file at HEAD, and the
-- suspects. Suspects are the commits between a good and a bad release that the text names, even on a maintenance
-- branch.
with suspects as materialized (from staging.searched_commits($since, $until, $between, $author, $path, $is_glob)),

scope as materialized (
    from staging.searched_commits($since, $until, $hashes, $author, $path, $is_glob) union from suspects
),

matches as materialized (from staging.ranked_commits('scope', $text)),

similar_commits as materialized (
    select hash, category, score, (score / max(score) over ()) ^ 2 as weight
    from (from matches order by score desc, rank desc, hash limit $similar_count)
),

-- If a merge matches, its message describes the commits that it brought in, so their files count for it.
work as materialized (
    select hash as match, hash from similar_commits
    union all
    select merged_by, landings.hash from derived.landings semi join similar_commits on merged_by = similar_commits.hash
    qualify count(*) over (partition by merged_by) <= rules.most_commits_of_a_matching_merge()
),

changes as materialized (
    select match as hash, current_path as path, count(*) over (partition by match) as file_count
    from (select distinct match, current_path from staging.lineage('work') join work using (hash))
),

similar_changes as (
    select
        path,
        sum(weight / file_count ^ 0.5) as similarity,
        count(*) as similar_count,
        count(*) filter (category = 'fix') as similar_fix_count,
        first(hash order by category != 'fix', score desc, hash) as example
    from changes
    join similar_commits using (hash)
    where file_count <= rules.most_files_changed_together()
    group by path
),

-- A file's activity is its number of changes, each of which counts half as much for every year of its age. Ranks are in
-- microseconds.
file_activity as (
    select current_path as path, sum(0.5 ^ (((select max(rank) from scope) - rank) / 86400e6 / 365)) as activity
    from staging.lineage('scope')
    group by current_path
)

select
    (select list({'hash': hash, 'score': score, 'is_named': exactness = 2} order by score desc, rank desc, hash)
        from (from matches order by score desc, rank desc, hash limit $count)),
    (select list(files)
        from (from file_activity left join similar_changes using (path) where path is not null) as files),
    (select list({'hash': hash, 'score': coalesce(score, 0), 'paths': coalesce(paths, [])}
            order by suspects.rank desc, hash)
        from suspects
        left join matches using (hash)
        left join (select hash, list(current_path) as paths from staging.lineage('suspects') group by hash)
            using (hash))

-- name: all_releases
select height, name, hash, series, version, is_prerelease
from derived.releases
join derived.tags using (name)
where not is_floating

-- name: project_names
select series from derived.series union select package from derived.tagged_manifests where package is not null

-- name: paths
select path from derived.head_files

-- name: files
-- The files at HEAD, the most recently changed first, with a blob for those whose content is to be searched. Those are
-- the source files, and also the documents if there are over three times as many documents as source files.
with present as materialized (
    select path, role, blob
    from derived.head_files
    join derived.paths using (path)
    where $path::varchar is null or staging.matches(path, $path::varchar, $is_glob)
),

last_changes as (select path, max(rank) as rank from raw.file_changes join derived.commits using (hash) group by path)

select
    path, role,
    case when role = 'source' or role = 'doc' and count(*) filter (role = 'doc') over ()
        > 3 * count(*) filter (role = 'source') over () then blob end
from present
left join last_changes using (path)
order by rank desc, path

-- name: matching_documents
with documents as materialized (select unnest($keys::varchar[]) as key, unnest($texts::varchar[]) as written)

select key, relevance / max(relevance) over (), phrase, coalesce(rarest_terms, [])
from staging.matching_documents('documents', $text)

-- name: commits
with chosen as materialized (select unnest($hashes::varchar[]) as hash)

select
    hash, date, person, subject, category,
    (select string_agg(target, ' ' order by target) from staging.pull_requests as own where own.hash = chosen.hash)
        as pull_request
from chosen
join staging.commits using (hash)
join staging.verdicts using (hash)

-- name: releases
with chosen as materialized (select unnest($hashes::varchar[]) as hash),

members as (select hash as key, hash from chosen)

select key, arg_min(release, (released_at, release)) from staging.first_releases_of_all('members') group by key

-- name: entities
with scope as materialized (from staging.searched_commits($since, $until, $hashes, $author, $path, $is_glob)),

states as materialized (from staging.entity_states),

documents as materialized (
    select entity_key as key, concat_ws(chr(10), title, title, title, boxes, resolution) as written
    from states
    left join (select entity_key, string_agg(text, chr(10) order by position) as boxes from criteria group by all)
        using (entity_key)
),

named as (
    select entity_key
    from states
    where lower(entity_id) = lower(trim($text, E' \r\n')) or list_contains(rules.exact_phrases($text), lower(entity_id))
),

-- An entity passes the filters if a commit that changed it, or is linked to it, passes them.
within as (
    select entity_key from derived.entity_steps semi join scope using (hash)
    union all
    select entity_key from entity_commits semi join scope using (hash)
)

select entity_key, entity_id, entity_type, title, status
from states
left join staging.matching_documents('documents', $text) on key = entity_key
where (relevance > 0 or entity_key in (from named)) and (not $is_filtered or entity_key in (from within))
order by entity_key in (from named) desc, phrase is not null desc, relevance desc, entity_key
limit $limit
