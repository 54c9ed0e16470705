-- The lines that each commit on HEAD touched, with hashes in place of commit numbers. earlier_hash is their true
-- origin, blamed_hash is the commit that `git blame` names, and first_hash is their first origin. A ledger that an
-- older gitledger wrote may have only blamed_hash, until it is updated from its repository.
create view staging.touched_lines as
select
    later.hash, path, earlier.hash as earlier_hash, blamed.hash as blamed_hash, first.hash as first_hash,
    line_count, code_count, neighbour_count
from (from derived.touched_lines where line_count + neighbour_count > 0) as touched
join (from derived.replayed_commits semi join derived.landings using (hash)) as later using (number)
left join derived.replayed_commits as earlier on earlier.number = coalesce(true_origin, origin)
left join derived.replayed_commits as blamed on blamed.number = origin
left join derived.replayed_commits as first on first.number = first_origin;

-- The causes of bugs that people have named, in a commit message or in the setting `fixes.causes` (`is_stated`). The
-- setting applies to all copies of a commit, and overrides the message.
create view staging.named_causes as
with stated as materialized (select hash, other_hash from staging.stated_links where setting = 'fixes.causes'),

named as (
    select copy as hash, other_hash as earlier_hash, true as is_stated
    from stated join staging.copies_of('stated') using (hash)
    union
    select hash, earlier_hash, false from staging.citations where kind = 'introduced_by'
)

from named qualify is_stated = bool_or(is_stated) over (partition by hash);

-- The commits on HEAD that fix a bug: those classified as fixes, and any other commit whose cause is named. `causes` is
-- the name of a table with the rows of staging.named_causes. It is passed in because that view is slow to plan.
create macro staging.fixing_commits_given(causes) as table
select hash, is_security
from staging.verdicts
semi join derived.landings using (hash)
where category = 'fix' or hash in (select hash from query_table(causes));

create view staging.fixing_commits as
with causes as materialized (from staging.named_causes) from staging.fixing_commits_given('causes');

-- The rows of bug_origins for some commits. `commits` is the name of a table of hashes, and `causes` is as above.
create macro staging.suspects_given(causes, commits) as table
with fixing as materialized (from staging.fixing_commits_given(causes) semi join query_table(commits) using (hash)),

named as materialized (from query_table(causes) semi join fixing using (hash)),

-- A release commit, such as a version bump, is never a suspect.
touched as (
    select
        hash, path, earlier_hash, earlier_hash = first_hash as is_first_author,
        rules.line_tier(nature, code_count, neighbour_count) as tier,
        rules.line_weight(line_count, code_count, neighbour_count) as weight
    from staging.touched_lines
    semi join fixing using (hash)
    join staging.change_natures using (hash, path)
    anti join (select hash as earlier_hash from derived.verdicts where category = 'release') using (earlier_hash)
),

candidates as materialized (
    select
        hash, earlier_hash, sum(weight) filter (tier = best_tier) as weight, count(distinct path) as file_count,
        bool_or(is_first_author) filter (tier = best_tier) as is_first_author
    from (select *, min(tier) over (partition by hash) as best_tier from touched)
    group by hash, earlier_hash
    having bool_or(tier = best_tier)
),

sizes as (
    select hash as earlier_hash, sum(additions) as additions
    from raw.file_changes
    where hash in (select earlier_hash from candidates)
    group by hash
),

-- Lines of unknown origin are ranked too, as if they came from the oldest known commit. Otherwise an unrelated commit
-- would become the best suspect in their place.
ranked as (
    select
        candidates.hash,
        earlier_hash,
        is_first_author,
        row_number() over (
            partition by candidates.hash
            order by
                rules.suspicion(
                    weight, file_count, fix.commit_time - coalesce(earlier.commit_time, oldest), coalesce(additions, 0)
                ) desc,
                earlier.commit_time desc,
                earlier_hash
        ) as blame_rank
    from candidates
    left join sizes using (earlier_hash)
    join raw.commits as fix using (hash)
    left join raw.commits as earlier on earlier.hash = earlier_hash
    cross join (select min(commit_time) as oldest from raw.commits semi join derived.landings using (hash))
),

with_named as (
    select
        hash,
        earlier_hash,
        named.hash is not null as is_named,
        is_stated,
        is_first_author,
        blame_rank,
        row_number() over (partition by hash order by named.hash is null, blame_rank, earlier_hash) = 1 as is_best,
        count(earlier_hash) over (partition by hash) as candidate_count,
        count(*) over (partition by hash) = 1 as is_alone
    from ranked
    full join named using (hash, earlier_hash)
)

select
    with_named.hash,
    earlier_hash,
    is_named,
    blame_rank,
    is_best,
    candidate_count,
    rules.suspect_confidence(is_stated, is_named, is_best, is_alone, is_first_author, is_security) as confidence,
    (fix.author_time - earlier.author_time) / 86400 as lifetime_days
from with_named
join fixing using (hash)
join raw.commits as fix using (hash)
join raw.commits as earlier on earlier.hash = earlier_hash;

-- The same, for a caller that has not read the named causes already.
create macro staging.suspects(commits) as table
with causes as materialized (from staging.named_causes) from staging.suspects_given('causes', commits);
