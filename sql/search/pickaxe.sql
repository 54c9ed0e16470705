-- name: commits
select hash
from staging.searched_commits($since, $until, $hashes, $author, $path, $is_glob)
where not is_merge
order by rank desc, hash

-- name: with_words
-- The commits that may change how often a string occurs: each of its words is a substring of the commit's changed
-- words.
select hash
from raw.changed_words
where words is null
    or contains(words, $longest) and list_bool_and([contains(words, word) for word in $words::varchar[]])

-- name: changes_at
select hash, path from staging.changes_at($path::varchar, $is_glob)

-- name: matching_files
-- The files whose changed lines may match. Each comes with its first few lines that certainly match, and with the
-- number of matching lines, which is NULL if any line is doubtful or was not stored. The Python class LinePattern
-- explains the three patterns.
with stretches as not materialized (
    from raw.changed_lines
    semi join staging.searched_commits($since, $until, $hashes, $author, $path, $is_glob) using (hash)
    where regexp_matches(lines || chr(10), $wide)
),

judged as (
    select *, regexp_matches(text, $doubtful) as is_doubtful
    from staging.lines_of('stretches')
    where regexp_matches(text || chr(10), $wide)
),

unread as (select hash, path, true as has_unread_lines from raw.problems where layer = 'diffs')

select
    hash,
    path,
    arg_min({'side': side, 'line_number': line_number, 'text': text}, line_number * 2 + (side = 'added')::int, $shown)
        filter (not is_doubtful),
    case when not bool_or(is_doubtful or has_unread_lines is true) then count(*) end
from judged
left join unread using (hash, path)
where is_doubtful or regexp_matches(text || chr(10), $exact)
group by hash, path

-- name: with_unread_lines
select distinct hash from raw.problems where layer = 'diffs' or kind in ('missing_object', 'shallow_boundary')

-- name: unread_file_count
select count(distinct (hash, path))
from raw.problems
semi join derived.commits using (hash)
where layer = 'diffs' or layer = 'changes' and kind = 'missing_object'
