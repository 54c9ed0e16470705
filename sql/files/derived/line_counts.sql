-- name: tables
-- Each blob on either side of a change whose lines git has counted. A row stays true, so none leaves with a commit.
create or replace table derived.line_counts (blob varchar, line_count integer);

-- name: commit_count
select count(*) from derived.commits

-- name: edits
-- The changes to text files, parents first, with the counts that their sides have already. A path is in one share.
with edits as materialized (
    select rank, old_blob, blob, additions - deletions as growth
    from raw.file_changes
    join derived.commits using (hash)
    where staging.is_among(hash, $hashes) and hash(path) % $shares = $share
        and additions is not null and not is_submodule
)

select old_blob, old.line_count, edits.blob, new.line_count, growth
from edits
left join derived.line_counts as old on old.blob = old_blob
left join derived.line_counts as new on new.blob = edits.blob
order by rank

-- name: erase_unreachable
delete from derived.line_counts
where blob not in (select unnest(list_filter([old_blob, blob], lambda side: side is not null)) from raw.file_changes)
