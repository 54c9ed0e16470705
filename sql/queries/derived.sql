-- name: start
create temp table arrivals (hash varchar, parents varchar[], rank bigint);
create temp table before_reset (hash varchar);

-- name: is_installed
select count(*) > 0 from duckdb_schemas() where schema_name = 'derived'

-- name: remember_commits
insert into before_reset select hash from commits

-- name: ranks
select hash, rank from derived.commits where hash in (select unnest($hashes))

-- name: admit_arrivals
delete from arrivals where hash in (select hash from derived.commits);
insert into derived.commits from arrivals;

-- name: first_page
-- Finding the lowest rank first spares reading the other columns of every commit.
from derived.commits
where rank >= (select min(rank) from (select rank from derived.commits order by rank desc limit $size))
order by rank desc, hash desc

-- name: next_page
from derived.commits
where rank <= $rank and (rank < $rank or hash < $hash)
order by rank desc, hash desc
limit $size

-- name: remove_commits
delete from derived.commits where hash in (select unnest($hashes))

-- name: count_changes
select
    (select count(*) from arrivals anti join before_reset using (hash)),
    (select count(*) from before_reset anti join arrivals using (hash))

-- name: unland
delete from derived.landings where landed_by in (select unnest($hashes)) returning hash

-- name: entity_commits
select distinct hash from raw.entity_versions

-- name: clear_head_files
delete from derived.head_files

-- name: remove_head_files
delete from derived.head_files where path in (select unnest($paths))

-- name: unknown_people
select unnest([author, committer]), unnest([author_email, committer_email])
from raw.commits semi join arrivals using (hash)
except
select written_name, written_email from derived.people

-- name: unknown_paths
select path from (
    select path from raw.file_changes semi join arrivals using (hash)
    union select path from raw.merge_changes semi join arrivals using (hash)
    union select path from raw.entity_versions semi join arrivals using (hash)
    union select unnest($head_paths::varchar[])
)
anti join derived.paths using (path)

-- name: add_paths
insert into derived.paths
select path, coalesce(role, rules.role(path))
from (select unnest($paths) as path, unnest($roles::varchar[]) as role)

-- name: entity_versions
select
    hash, versions.path, declared_id, title, versions.blob, old_path, old_blob, head_files.path is not null
from raw.entity_versions as versions
join derived.commits using (hash)
semi join derived.landings using (hash)
semi join derived.paths on paths.path = versions.path and rules.may_hold_entities(role)
left join derived.head_files on head_files.path = versions.path and head_files.blob = versions.blob
order by rank, hash, versions.path

-- name: clear_entities
delete from derived.entities;
delete from derived.entity_steps;
