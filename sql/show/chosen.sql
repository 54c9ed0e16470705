-- A kind's statement `choose` puts the commits that its thing is about into the temporary table `picked`.
-- The parts here say the same of any such commits.

-- name: clear
drop table if exists picked;
drop table if exists chosen;

-- name: judge
create temporary table chosen as
with judged as materialized (
    select hash, rank, date, person, subject, is_routine, category, confidence, reason
    from staging.commits
    semi join picked using (hash)
    join staging.verdicts_among('picked') using (hash)
),

fixing as (select hash from judged where category = 'fix')

select judged.*, first_copy as fix_key from judged left join staging.copies('fixing') using (hash)

-- name: commits
select hash, date, person, category, subject from chosen where category != 'merge' order by rank desc, hash

-- name: fixes
select hash, date, subject, reason
from chosen
where category = 'fix'
qualify row_number() over (partition by fix_key order by rank, hash) = 1
order by rank desc, hash

-- name: people
select person, count(*) as commit_count, max(date) as last_date
from chosen
where category != 'merge' and not is_routine
group by person
order by commit_count desc, person

-- name: folders
select coalesce(staging.folder(path), '.') as folder, count(distinct hash) as commit_count
from raw.file_changes
semi join chosen using (hash)
join derived.paths using (path)
where role in ('source', 'test')
group by folder
order by commit_count desc, folder

-- name: tasks
select entity_id, status, title, count(*) as commit_count
from staging.entity_work
join chosen using (hash)
join staging.entities using (entity_key)
group by entity_key, entity_id, status, title
order by max(rank) desc, entity_id

-- name: releases
-- The first of each series that has all of them.
select arg_max(release, (released_at, release)) as release, max(released_at) as released_at
from commit_releases
semi join chosen using (hash)
group by series
having count(*) = (select count(*) from chosen)
order by released_at, release

-- name: blaming_fixes
with blaming as materialized (
    select hash from staging.touched_lines where earlier_hash in (select hash from chosen)
    union
    select hash from raw.commits where exists (from chosen where contains(body, chosen.hash[:7]))
)

select hash, date, subject, max(confidence) as confidence
from staging.suspects('blaming')
join staging.commits using (hash)
where earlier_hash in (select hash from chosen) and is_best
group by hash, date, subject, rank
order by rank desc, hash
