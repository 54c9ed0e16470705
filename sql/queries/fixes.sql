-- name: candidates
with wanted as (select rtrim(regexp_replace($path::varchar, '^\.(/|$)', ''), '/') as pattern)

select fixes.*
from fixes
join derived.commits using (hash)
cross join wanted
where confidence >= $confidence
    and (on_head or not $head_only)
    and (coalesce(pattern, '') = '' or len([
        file for file in files || test_files || doc_files
        if starts_with(file || '/', pattern || '/') or file glob pattern
    ]) > 0)
    and staging.is_in_window(fixes, $since, $author)
    and ($hashes::varchar[] is null or hash in (select unnest($hashes::varchar[])))
order by rank desc, hash desc

-- name: scanned
-- A short hash has seven characters, or twelve where those are ambiguous.
with named as (
    select *, left(hash, case when count(*) over (partition by left(hash, 7)) = 1 then 7 else 12 end) as short_hash
    from staging.commits
)

select hash, short_hash
from named
where (not $head_only or hash in (select hash from derived.landings))
    and staging.is_in_window(named, $since, $author)
    and ($hashes::varchar[] is null or hash in (select unnest($hashes::varchar[])))
order by rank desc, hash desc
