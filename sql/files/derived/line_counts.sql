-- name: tables
-- Each blob that a change to a text file starts from. A row stays true, so none leaves with a commit. An update does not
-- look for the rows that are there, so a blob may have several.
create or replace table derived.line_counts (blob varchar, line_count integer);

-- name: commit_count
select count(*) from derived.commits

-- name: edits
-- The changes to text files, parents first. The hashes come newest first. Each path is in one share.
with wanted as (
    select hash, rank from derived.commits where $hashes::varchar[] is null
    union all
    select unnest($hashes::varchar[]), -generate_subscripts($hashes::varchar[], 1)
)

select old_blob, blob, additions - deletions
from raw.file_changes
join wanted using (hash)
where hash(path) % $shares = $share and additions is not null and not is_submodule
order by rank

-- name: erase_unreachable
delete from derived.line_counts where blob not in (select old_blob from raw.file_changes where old_blob is not null)
