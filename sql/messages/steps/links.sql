-- Resolves the references in messages to commits and pull requests, which needs the rest of the history.

-- The pull request of each commit on HEAD: the one that its message names, else that of the nearest merge.
create view staging.pull_requests as
with recursive own as materialized (
    from derived.pull_requests semi join derived.landings using (hash)
),

-- A merge passes its pull request on to the commits that it brings in, and so on through nested merges that name none
-- of their own. A merge of several pull requests passes on nothing, as it does not say which branch belongs to which.
passed_on(hash, target) as (
    select hash, target from own where is_alone
    union all
    select landings.hash, target
    from derived.landings
    join passed_on on passed_on.hash = merged_by
    anti join own on own.hash = landings.hash
)

from passed_on
union all
select hash, target from own where not is_alone;

-- The commit in HEAD's history that a number such as #12 refers to: the merge of that pull request, or else its first
-- commit. In projects that apply patches by hand, "Closes #12" is the only trace, so the first commit that closes the
-- number is the last resort. `citing` is the name of a table whose column prefix has the numbers to look up.
create macro staging.numbered_commits(citing) as table
select target, arg_min(hash, (is_closed, len(parents) < 2, case when len(parents) > 1 then -rank else rank end, hash))
    as hash
from (
    select hash, target, false as is_closed from derived.pull_requests
    union all
    select hash, target, closes from derived.issues where closes
)
semi join query_table(citing) on prefix = target
semi join derived.landings using (hash)
join derived.commits using (hash)
group by target;

-- The earlier commits that messages revert, blame or follow up by hash. An ambiguous abbreviation is ignored.
create view staging.citations_by_hash as
select cited.hash, any_value(earlier.hash) as earlier_hash, kind
from derived.citations as cited
join derived.commits as earlier on left(earlier.hash, 7) = left(prefix, 7) and starts_with(earlier.hash, prefix)
group by cited.hash, prefix, kind
having count(distinct earlier.hash) = 1;

-- The citations by hash, and also those by the number of a pull request.
create view staging.citations as
-- If a pull request's merge brings in a single commit, that commit is the one cited, since it wrote the lines.
with lone_commits as (
    select merged_by, min(hash) as hash
    from derived.landings where merged_by is not null group by merged_by having count(*) = 1
)

from staging.citations_by_hash

union

select cited.hash, earlier.hash, kind
from derived.citations as cited
join staging.numbered_commits('derived.citations') as numbered on target = prefix
left join lone_commits on merged_by = numbered.hash
join derived.commits as earlier on earlier.hash = coalesce(lone_commits.hash, numbered.hash)
join derived.commits as later on later.hash = cited.hash and later.rank > earlier.rank;

-- The commits that backports and cherry-picks name as their originals. `is_alone` says that the commit is a copy of
-- just this original. It is false if the message names several, even if this history lacks the others. The exception is
-- a message with exactly one full hash, as `git cherry-pick -x` writes it. That hash counts as the only original,
-- because a backport of a backport also repeats the reference to the first original.
create view staging.named_originals as
with by_hash as (
    select picks.hash, any_value(original.hash) as original
    from derived.picks
    join derived.commits as original on left(original.hash, 7) = left(prefix, 7) and starts_with(original.hash, prefix)
    group by picks.hash, prefix
    having count(*) = 1
),

-- The original for each pull request number. It may be on any ref, because HEAD may be on the branch that received the
-- backport and so lack the pull request.
numbered as (
    select target, arg_min(hash, (is_off_head, rank, hash)) as original
    from (
        select target, hash, false as is_off_head from staging.numbered_commits('derived.picks')
        union all
        select target, hash, true from derived.pull_requests where is_alone
    )
    semi join derived.picks on prefix = target
    anti join (select hash, prefix as target from derived.picks) using (hash, target)
    join derived.commits using (hash)
    group by target
),

named as (
    from by_hash
    union
    select hash, original from derived.picks join numbered on target = prefix
)

select
    hash, original,
    count(*) over (partition by hash) = 1 and hash_count <= 1 or whole_hashes = [original] as is_alone
from named
join (
    select
        hash, count(*) filter (prefix[1] not in ('#', '!')) as hash_count,
        coalesce(list(prefix) filter (len(prefix) >= 40), []) as whole_hashes
    from derived.picks
    group by hash
) using (hash)
where hash != original;
