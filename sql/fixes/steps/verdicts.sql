-- The commits that were merged from the private fork of a security advisory. The merge has no patch of its own, so
-- these commits are the fix.
create view staging.merged_from_private_forks as
with forks as materialized (
    select hash as merged_by, advisories as fork_advisories
    from derived.verdicts
    semi join (from derived.messages where is_from_private_fork) using (hash)
)

select hash, fork_advisories from derived.landings join forks using (merged_by);

-- Each commit's final verdict. The stored verdict is promoted to a fix by outside evidence (a merge from a private
-- fork, or the changelog), and then overruled by the corrections in the settings.
create view staging.verdicts as
-- The merge and the changelog each have at most one row for a commit, so they are joined. Grouping is slower.
with with_outside_evidence as (
    select
        own.*,
        case when fork_advisories is not null then 0.8 end as fork_confidence,
        greatest(fork_confidence, claim.confidence) as outside_confidence,
        case when claim.confidence = outside_confidence then claim.reason
            else 'brought by a merge from the private fork of an advisory' end as outside_reason,
        fork_advisories is not null or claim.is_about_security as is_said_to_be_security,
        list_concat(fork_advisories, claim.advisories) as outside_advisories
    from derived.verdicts as own
    left join staging.merged_from_private_forks using (hash)
    left join derived.changelog_claims as claim using (hash)
),

judged as (
    select
        hash,
        outside_confidence is not null and rules.can_be_promoted_to_a_fix(category, changes_implementation)
            as has_outside_evidence,
        has_outside_evidence and (category != 'fix' or confidence < outside_confidence) as is_promoted,
        case when is_promoted then 'fix' else category end as category,
        case when is_promoted then outside_confidence else confidence end as confidence,
        case when is_promoted then outside_reason else reason end as reason,
        is_about_security or (has_outside_evidence and is_said_to_be_security) as is_about_security,
        case when has_outside_evidence then list_sort(list_distinct(advisories || outside_advisories))
            else advisories end as advisories
    from with_outside_evidence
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

-- The commit that each revert names, by its hash or by its quoted subject.
create view staging.reverts as
with reverting as materialized (select hash from staging.verdicts where category = 'revert'),

by_hash as materialized (
    select distinct hash, earlier_hash
    from staging.citations_by_hash
    semi join reverting using (hash)
    where kind = 'reverts'
),

-- After a squash or a rebase, the hash in a revert's message matches no commit, but the quoted subject still does.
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
