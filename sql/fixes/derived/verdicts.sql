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

-- name: habit_changes
-- The habits that have begun or ended in the years which some commits bear on. NULL stands for all commits.
with years as (
    select distinct rules.year_of(commit_time) + step as year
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
        select hash, rules.year_of(commit_time) as year
        from raw.commits
        semi join derived.commits using (hash)
        where len(parents) < 2 and not ends_with(author, '[bot]')
    ) as written on written.year = years.year + step
    group by years.year
),

said as (
    select hash, list_distinct([
        rules.form_of(phrase) for phrase in rules.phrases(rules.issue_phrases(subject, body), body)
    ]) as forms
    from raw.commits
    semi join samples using (hash)
),

found as (
    select year, form
    from (select year, unnest(forms) as form from samples join said using (hash))
    join (select year, count(*) as commit_count from samples group by year) using (year)
    group by year, form, commit_count
    having rules.is_habit(count(*), commit_count)
),

known as (from derived.habits semi join years using (year))

select year, form, true as has_begun from (from found except from known)
union all
select year, form, false from (from known except from found)

-- name: add_habit
insert into derived.habits values ($year, $form)

-- name: forget_habit
delete from derived.habits where year = $year and form = $form

-- name: forget_years
delete from derived.verdicts
where hash in (select hash from raw.commits where rules.year_of(commit_time) in (select unnest($years)))
returning hash

-- name: add
-- The model is a logistic regression: the weights of a commit's signs and words add up to the log odds of a fix.
insert into derived.verdicts
with arrived as materialized (select hash from derived.commits where staging.is_among(hash, $hashes)),

rulings as materialized (from staging.rulings_among('arrived')),

weighed as (
    select hash, shown as reason, weight, shown in wording and weight > 0 as is_telling
    from (select hash, wording, unnest(wording || circumstances) as shown from rulings)
    join rules.sign_weights on sign = split_part(shown, ':', 1)
    union all
    select hash, 'subject says "' || word || '"', weight, false
    from (select hash, unnest(list_distinct(words)) as word from rulings)
    join rules.stem_weights on stem = rules.word_stem(word)
),

-- The weights are decimals, so their sum is the same in any order.
sums as (
    select hash, sum(weight) as weight, arg_max(reason, (is_telling, weight, reason)) as strongest
    from weighed
    group by hash
),

judged as (
    select
        hash, is_about_security, advisories, changes_implementation,
        least(round(1 / (1 + exp(-rules.base_weight() - coalesce(weight, 0))), 2), most_chance) as chance,
        case
            when ruling is not null then ruling
            when chance >= rules.least_chance() then rules.claimed(strongest)
            else otherwise
        end as verdict
    from rulings
    left join sums using (hash)
)

select
    hash,
    verdict.category,
    coalesce(verdict.confidence, case when verdict.category = 'fix' then chance else round(1 - chance, 2) end),
    verdict.reason,
    is_about_security,
    advisories,
    changes_implementation
from judged
