-- name: tables
-- The commits that are reachable from an indexed ref. `rank` is the commit time in microseconds, raised if necessary to
-- exceed the ranks of the parents. So ordering by (rank, hash) puts parents before children.
create or replace table derived.commits (hash varchar, parents varchar[], rank bigint);

-- One row for each commit that is reachable from HEAD. `landed_by` is the commit on HEAD's first-parent line that
-- brought it in, and `merged_by` is the nearest merge that did. The two differ where merges are nested. A commit on the
-- first-parent line is landed by itself, and its `merged_by` is NULL.
create or replace table derived.landings (hash varchar, landed_by varchar, merged_by varchar);

create or replace table derived.head_files (path varchar, blob varchar);

-- name: ranks
select hash, rank from derived.commits where hash in (select unnest($hashes))

-- name: page
select hash, parents, rank
from derived.commits
where rank <= $rank and (rank < $rank or hash < $hash)
order by rank desc, hash desc
limit $size

-- name: remove_commits
delete from derived.commits where hash in (select unnest($hashes))

-- name: unland
delete from derived.landings where landed_by in (select unnest($hashes)) returning hash

-- name: head_files
select path, blob from derived.head_files

-- name: remove_head_files
delete from derived.head_files where path in (select unnest($paths))
