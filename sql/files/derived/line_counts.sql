-- name: tables
-- The line count of each blob that is the old side of a change to a text file. A blob's count never changes, so its row
-- stays when a commit becomes unreachable. An update does not check for existing rows, so a blob may have several.
create or replace table derived.line_counts (blob varchar, line_count integer);

-- name: commit_count
select count(*) from derived.commits

-- name: edits
-- The changes to text files in one shard of the paths, parents first. The given hashes are ordered newest first.
with wanted as (
    select hash, rank from derived.commits where $hashes::varchar[] is null
    union all
    select unnest($hashes::varchar[]), -generate_subscripts($hashes::varchar[], 1)
)

select old_blob, blob, additions - deletions
from raw.file_changes
join wanted using (hash)
where hash(path) % $shard_count = $shard and additions is not null and not is_submodule
order by rank

-- name: erase_unreachable
delete from derived.line_counts where blob not in (select old_blob from raw.file_changes where old_blob is not null)
