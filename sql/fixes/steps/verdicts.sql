-- A merge has no patch of its own. If it comes from an advisory's private fork, the work that it brings is the fix.
create view staging.privately_mended as
with forks as materialized (
    select hash as merged_by, advisories as fork_advisories
    from derived.verdicts
    semi join (from derived.messages where is_from_private_fork) using (hash)
)

select hash, fork_advisories from derived.landings join forks using (merged_by);

-- Each commit's verdict, after what others say of it: the merge that brought it, the changelog and the settings.
create view staging.verdicts as
-- The merge and the changelog each have at most one row for a commit, so they are joined. Grouping is slower.
with heard as (
    select
        own.*,
        case when fork_advisories is not null then 0.8 end as fork_confidence,
        greatest(fork_confidence, claim.confidence) as heard_confidence,
        case when claim.confidence = heard_confidence then claim.reason
            else 'brought by a merge from the private fork of an advisory' end as heard_reason,
        fork_advisories is not null or claim.is_about_security as is_said_to_be_security,
        list_concat(fork_advisories, claim.advisories) as heard_advisories
    from derived.verdicts as own
    left join staging.privately_mended using (hash)
    left join derived.changelog_claims as claim using (hash)
),

judged as (
    select
        hash,
        heard_confidence is not null and rules.may_be_a_quiet_fix(category, changes_implementation) as is_heard,
        is_heard and (category != 'fix' or confidence < heard_confidence) as is_raised,
        case when is_raised then 'fix' else category end as category,
        case when is_raised then heard_confidence else confidence end as confidence,
        case when is_raised then heard_reason else reason end as reason,
        is_about_security or (is_heard and is_said_to_be_security) as is_about_security,
        case when is_heard then list_sort(list_distinct(advisories || heard_advisories)) else advisories end
            as advisories
    from heard
)

select
    hash,
    case when is_fix then 'fix' when not is_fix and category = 'fix' then 'other' else category end as category,
    case when is_fix is null then confidence else 1 end as confidence,
    case when is_fix then 'confirmed in the settings' when not is_fix then 'rejected in the settings' else reason end
        as reason,
    coalesce(is_fix::integer, case when category = 'fix' then confidence else round(1 - confidence, 2) end)
        as fix_chance,
    is_about_security and coalesce(is_fix, category = 'fix') as is_security,
    case when is_security then advisories else [] end as advisories
from judged
left join staging.corrections using (hash);

-- What each revert undoes.
create view staging.reverts as
with reverting as materialized (select hash from staging.verdicts where category = 'revert'),

by_hash as materialized (
    select distinct hash, earlier_hash from staging.citations_by_hash semi join reverting using (hash) where kind = 'reverts'
),

-- After a squash or a rebase, the hash in a revert names nothing, but the quoted subject still does.
quotes as materialized (
    select hash, rank, reverted_title as quote
    from derived.messages
    semi join (from reverting anti join by_hash using (hash)) using (hash)
    join derived.commits using (hash)
),

-- A forge quotes a pull request's title, without the number that it gave the commit.
quoted as (
    select quote, rank, max(hash) as hash
    from (select hash, subject as quote from raw.commits union all select hash, bare_title from derived.messages)
    semi join quotes using (quote)
    join derived.commits using (hash)
    group by quote, rank
)

from by_hash
union
select quotes.hash, quoted.hash
from quotes asof join quoted on quoted.quote = quotes.quote and quoted.rank < quotes.rank;
