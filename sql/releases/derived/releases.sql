-- name: tables
-- All tags as they were last seen, so that a change to them is noticed.
create or replace table derived.tags (name varchar, hash varchar);

create or replace table derived.releases (name varchar, series varchar, previous varchar, is_prerelease boolean);

-- A commit keeps its number, which is above its parents'. A release's commits are then a few runs of numbers, where
-- a row for each would be one for each commit and series.
create or replace table derived.commit_numbers (hash varchar, number integer);
create or replace table derived.shipments (series varchar, release varchar, first_number integer, last_number integer);

-- name: moved_tags
select name
from (select full_name[11:] as name, hash from raw.refs where is_indexed and starts_with(full_name, 'refs/tags/'))
    as now
full join derived.tags using (name)
where now.hash is distinct from tags.hash

-- name: globs
select pattern from derived.release_globs

-- name: follow_tags
delete from derived.tags;
insert into derived.tags select name, hash from refs where kind = 'tag';

-- name: number_commits
insert into derived.commit_numbers
select hash, (select count(*) from derived.commit_numbers) + row_number() over (order by rank, hash)
from derived.commits
anti join derived.commit_numbers using (hash)

-- name: tags
select name, number, coalesce(commit_time, 0), rank
from derived.tags
join derived.commit_numbers using (hash)
join derived.commits using (hash)
join raw.commits using (hash)

-- name: parents
select child.number, coalesce(list(parent.number) filter (parent.number is not null), [])
from (select hash, unnest(case when parents = [] then [null] else parents end) as parent_hash from derived.commits)
join derived.commit_numbers as child using (hash)
left join derived.commit_numbers as parent on parent.hash = parent_hash
group by child.number

-- name: forget
delete from {table} where series in (select unnest($series))
