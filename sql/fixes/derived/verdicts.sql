-- name: tables
-- What each reachable commit is, before the corrections in the settings.
create or replace table derived.verdicts (
    hash varchar,
    category varchar,
    confidence double,
    reason varchar,
    is_about_security boolean,  -- If it is a fix, it is a security fix.
    advisories varchar[],
    changes_implementation boolean,
    is_small_and_tested boolean
);

-- What the project wrote on nearly every commit of a year.
create or replace table derived.habits (year bigint, form varchar);

-- name: habits
select year, form from derived.habits

-- name: keywords
select keyword from derived.fix_keywords

-- name: years
-- The years whose habits some commits bear on. NULL stands for all commits.
select distinct staging.year_of(commit_time) + step
from raw.commits, range(-1, 2) as steps(step)
where staging.is_among(hash, $hashes)

-- name: samples
-- A hundred commits tell a year's habits, and their hashes pick them at random but always alike. A quiet year borrows
-- from its neighbours.
select year + step, arg_min(hash, (abs(step), hash), 100)
from (
    select hash, staging.year_of(commit_time) as year
    from raw.commits
    semi join derived.commits using (hash)
    where year >= list_min($years) - 1 and len(parents) < 2 and not ends_with(author, '[bot]')
), range(-1, 2) as steps(step)
where list_contains($years, year + step)
group by all

-- name: messages
-- The bound on the year only spares reading older messages.
select hash, subject, body
from raw.commits
where staging.year_of(commit_time) >= $first_year - 1 and hash in (select unnest($hashes))

-- name: forget_habits
delete from derived.habits where year in (select unnest($years))

-- name: forget_years
delete from derived.verdicts
where hash in (select hash from raw.commits where staging.year_of(commit_time) in (select unnest($years)))
returning hash
