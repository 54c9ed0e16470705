-- name: tables
-- The category of each reachable commit, before the corrections in the settings.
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

-- Habits: the phrases that the project wrote on nearly every commit of a year. See judging/habits.py.
create or replace table derived.habits (year bigint, form varchar);

-- name: habits
select year, form from derived.habits

-- name: keywords
select keyword from derived.fix_keywords

-- name: years
-- The years whose habits the given commits can affect: their own and the adjacent ones. NULL stands for all commits.
select distinct unnest([year - 1, year, year + 1])
from (select staging.year_of(commit_time) as year from raw.commits where staging.is_among(hash, $hashes))

-- name: samples
-- The sample of commits from which each year's habits are found. Taking the lowest hashes makes it random but
-- repeatable. A year with too few commits fills its sample from the adjacent years.
select year + step, arg_min(hash, (abs(step), hash), rules.commits_sampled_for_habits())
from (
    select hash, staging.year_of(commit_time) as year
    from raw.commits
    semi join derived.commits using (hash)
    where staging.may_be_since(commit_time, list_min($years) - 1)
        and len(parents) < 2 and not ends_with(author, '[bot]')
), range(-1, 2) as steps(step)
where list_contains($years, year + step)
group by all

-- name: messages
-- The condition on the year does not change the result. It only saves reading older messages.
select hash, subject, body
from raw.commits
where staging.may_be_since(commit_time, $first_year - 1) and hash in (select unnest($hashes))

-- name: forget_habits
delete from derived.habits where year in (select unnest($years))

-- name: forget_years
delete from derived.verdicts
where hash in (select hash from raw.commits where staging.year_of(commit_time) in (select unnest($years)))
returning hash
