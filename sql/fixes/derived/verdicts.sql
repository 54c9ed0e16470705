-- name: tables
-- What each reachable commit is, before the corrections in the settings.
create or replace table derived.verdicts (
    hash varchar,
    category varchar,
    confidence double,
    reason varchar,
    is_about_security boolean,  -- If it is a fix, it is a security fix.
    advisories varchar[]
);

-- name: add
-- The model is a logistic regression: the weights of a commit's signs and words add up to the log odds of a fix.
insert into derived.verdicts
with arrived as materialized (select hash from derived.commits where staging.is_among(hash, $hashes)),

rulings as materialized (from staging.rulings_among('arrived')),

weighed as (
    select hash, shown as reason, weight
    from (select hash, unnest(signs) as shown from rulings)
    join rules.sign_weights on sign = split_part(shown, ':', 1)
    union all
    select hash, 'subject says "' || word || '"', weight
    from (select hash, unnest(list_distinct(words)) as word from rulings)
    join rules.stem_weights on stem = rules.word_stem(word)
),

-- The weights are decimals, so their sum is the same in any order.
sums as (
    select hash, sum(weight) as weight, arg_max(reason, (weight, reason)) as strongest from weighed group by hash
),

judged as (
    select
        hash, is_about_security, advisories,
        round(1 / (1 + exp(-rules.base_weight() - coalesce(weight, 0))), 2) as chance,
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
    advisories
from judged
