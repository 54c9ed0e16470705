-- fix_links: One row per link from a revert or a fix to an earlier commit, on all refs.
-- grain: hash, earlier_hash, kind
-- earlier_hash: The commit that it undoes, blames or continues.
-- kind: reverts (a revert, to what it undoes), introduced_by (a fix, to the commit that its message
--     blames) or follows_up (a fix, to an earlier try at the same fix).
create view fix_links as
with fixing as materialized (select hash from staging.verdicts where category = 'fix'),

tries as (
    select
        hash, path, rank, author_time, digest,
        regexp_matches(lower(subject), rules.retry_wording() || '|really fix') as is_retry,
        hash(rules.spaced(regexp_replace(lower(subject), rules.retry_wording() || '|\(#\d+\)', ' ', 'g'))) as topic
    from fixing
    join raw.commits using (hash)
    join derived.commits using (hash)
    join (from staging.change_natures where nature in ('code', 'settings')) using (hash)
),

-- A chain is the same subject on the same file, or the next fix to a file if it says "again" or the like.
chained as (
    select
        *,
        coalesce(
            lag((hash, author_time, digest)) over (partition by path, topic order by rank, hash),
            case when is_retry then lag((hash, author_time, digest)) over (partition by path order by rank, hash) end
        )::struct(hash varchar, author_time bigint, digest bigint) as earlier
    from tries
),

by_chain as (
    select hash, arg_max(earlier.hash, (earlier.author_time, earlier.hash)) as earlier_hash, 'follows_up' as kind
    from chained
    where author_time - earlier.author_time < 90 * 24 * 3600
    group by hash
    having bool_or(digest is distinct from earlier.digest)  -- Else it is a copy.
)

select *, 'reverts' as kind from staging.reverts
union
from staging.citations semi join fixing using (hash) where kind != 'reverts'
union
from by_chain;
