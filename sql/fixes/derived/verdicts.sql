-- name: tables
-- What each reachable commit is, before the corrections in the settings.
create or replace table derived.verdicts (
    hash varchar,
    category varchar,
    confidence double,
    reason varchar,
    is_about_security boolean,  -- If it is a fix, it is a security fix.
    advisories varchar[],
    changes_implementation boolean
);

-- What the project wrote on nearly every commit of a year.
create or replace table derived.habits (year bigint, form varchar);

-- name: habits
select year, form from derived.habits

-- name: keywords
select keyword from derived.fix_keywords

-- name: samples
-- The messages that tell the habits of each year which some commits bear on. NULL stands for all commits.
with years as (
    select distinct staging.year_of(commit_time) + step as year
    from raw.commits, range(-1, 2) as steps(step)
    where staging.is_among(hash, $hashes)
),

-- A hundred commits tell a habit, and their hashes pick them at random but always alike. A quiet year borrows from
-- its neighbours.
samples as (
    select years.year, unnest(arg_min(hash, (abs(step), hash), 100)) as hash
    from years
    cross join range(-1, 2) as steps(step)
    join (
        select hash, staging.year_of(commit_time) as year
        from raw.commits
        semi join derived.commits using (hash)
        where len(parents) < 2 and not ends_with(author, '[bot]')
    ) as written on written.year = years.year + step
    group by years.year
),

-- Most new commits of a busy year are in no sample.
changed as (
    from years where $have_any_left or year in (select year from samples where staging.is_among(hash, $hashes))
)

select year, list((subject, body)) filter (hash is not null)
from changed
left join (from (from samples semi join changed using (year)) join raw.commits using (hash)) using (year)
group by year

-- name: forget_habits
delete from derived.habits where year in (select unnest($years))

-- name: forget_years
delete from derived.verdicts
where hash in (select hash from raw.commits where staging.year_of(commit_time) in (select unnest($years)))
returning hash
