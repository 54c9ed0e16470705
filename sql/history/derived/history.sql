-- name: tables
-- The commits that an indexed ref reaches. Rank is the commit time in microseconds, raised above the
-- parents' where need be, so (rank, hash) orders parents before children.
create or replace table derived.commits (hash varchar, parents varchar[], rank bigint);

-- The commits that HEAD reaches: the commit of the first-parent line that brought each in, and the
-- nearest merge that did, which is NULL on the line itself.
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
