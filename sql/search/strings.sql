-- name: commits
select hash
from staging.searched_commits($since, $until, $hashes, $author, $path, $is_glob)
where not is_merge
order by rank desc, hash

-- name: candidates
-- The commits that may change how often a string occurs. Each of its words is a part of one of theirs.
select hash
from raw.changed_words
where words is null
    or contains(words, $longest) and list_bool_and([contains(words, word) for word in $words::varchar[]])

-- name: changes_at
select hash, path from staging.changes_at($path::varchar, $is_glob) where hash in (select unnest($hashes::varchar[]))
