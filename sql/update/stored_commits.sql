-- The facts that are passed to the per-commit derivations. Hashes are passed as one string, with spaces between them.

-- name: last_row
select max(rowid) from raw.commits

-- name: batches
-- Cuts the commits $hashes, or all if that is NULL, within a range of row ids into batches of about $size. A commit
-- counts 1, plus 1 for each changed file and each 250 bytes of its message. A batch's rows lie close together, so the
-- statements below can read a range of row ids instead of whole tables.
with sized as (
    select hash, commit_row, min(changes.rowid) as first_file_row, max(changes.rowid) as last_file_row,
        sum(1 + count(path) + bytes // 250) over (order by commit_row) // $size as batch
    from (
        select hash, rowid as commit_row, strlen(subject) + strlen(body) as bytes
        from raw.commits
        where rowid between $first_row and $last_row
    )
    semi join (from derived.commits where staging.is_among(hash, $hashes)) using (hash)
    left join raw.file_changes as changes using (hash)
    group by hash, commit_row, bytes
)

select string_agg(hash, ' '), [min(commit_row), max(commit_row)], [min(first_file_row), max(last_file_row)]
from sized
group by batch
order by batch

-- name: commits
-- The fields of StoredCommit. In place of `files`, the last column says whether the changed files are known.
with editing_merges as (
    select hash from raw.merge_changes join derived.paths using (path)
    where role = 'source' and additions + deletions > 0
)

select
    hash, subject, body, author, author_email, author_time, staging.year_of(commit_time), len(parents) > 1,
    hash in (from editing_merges), hash not in (from staging.unknown_changes)
from raw.commits
where rowid between $first_row and $last_row and hash in (select unnest(string_split($hashes, ' ')))

-- name: files
-- A commit's hash, and the fields of StoredFile.
select
    hash, path, role, nature, change, additions, deletions, test_lines, adds_test, adds_api, adds_guard, announces_fix,
    added_notes, is_vendored_code, coalesce(digest::varchar, concat(old_blob, '..', blob))
from staging.change_natures
where row_id between $first_row and $last_row and hash in (select unnest(string_split($hashes, ' ')))
