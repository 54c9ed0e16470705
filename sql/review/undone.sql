-- name: candidates
-- The implementation of the fixes and reverts that the change may take back. Only their text can tell.
with prints as materialized (
    select unnest($prints::struct(path varchar, written uinteger[], removed uinteger[])[], recursive := true)
),

-- A file's code may have been split off from any that lost lines when it came.
homes as materialized (
    select file_key, path as home, true as is_own from touched
    union
    select source.file_key, touched.path, false
    from touched
    join past as birth on birth.file_key = touched.file_key and birth.change = 'added'
    join past as source on source.hash = birth.hash and source.deletions > 0
),

earlier as materialized (
    select hash, rank, file_key, path, old_blob, blob, written_prints, removed_prints
    from past
    semi join homes using (file_key)
    semi join (from staging.verdicts where category in ('fix', 'revert')) using (hash)
    join raw.file_changes using (hash, path)
),

-- Prints miss a short line whose neighbour has changed, and long patches have none. So the latest are tried anyway.
signs as materialized (
    select
        hash, rank, earlier.path, home, is_own,
        is_own and (earlier.old_blob, earlier.blob) is not distinct from (touched.blob, touched.old_blob)
            as is_put_back,
        (list_has_any(written_prints, removed) or list_has_any(removed_prints, written)) is true as shares_lines,
        is_own and row_number() over (partition by home, is_own, written_prints is null order by rank desc, hash) <= 6
            as is_latest
    from earlier
    join homes using (file_key)
    join touched on touched.path = home
    left join prints on prints.path = home
),

chosen as materialized (
    select hash
    from signs
    where is_put_back or shares_lines or is_latest
    group by hash, rank
    order by bool_or(is_put_back) desc, bool_or(shares_lines) desc, rank desc, hash
    limit 200
)

select
    hash, path, old_blob, blob,
    coalesce(list(home order by not is_own, home) filter (is_own or shares_lines), []),
    bool_or(is_put_back) is true
from (select hash, path from staging.parts_of_commits('chosen') where is_implementation)
join raw.file_changes using (hash, path)
left join signs using (hash, path)
group by hash, path, old_blob, blob
qualify count(*) over (partition by hash) <= rules.most_files_changed_together()
order by bool_or(bool_or(is_put_back or shares_lines)) over (partition by hash) desc, hash, path

-- name: describe
with undone as materialized (select unnest($hashes::varchar[]) as hash),

tests as (
    select hash, list(base_path order by base_path) as tests
    from past
    semi join undone using (hash)
    semi join (from derived.paths where role = 'test') using (path)
    where base_path is not null
    group by hash
),

issues as (
    select hash, list(target order by not closes, target) as issues
    from staging.issue_mentions semi join undone using (hash)
    group by hash
)

select
    hash, subject, category, date, person, body, confidence, is_security,
    coalesce(issues, []) as issues, coalesce(tests, []) as tests
from undone
join staging.commits using (hash)
join staging.verdicts using (hash)
left join tests using (hash)
left join issues using (hash)
order by is_security desc, confidence >= 0.8 desc, rank desc, hash
