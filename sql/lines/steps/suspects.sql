-- Whose lines each commit on HEAD touched, with hashes in place of numbers: their true origin, and what `git blame`
-- names. A ledger of an earlier release knows only the second until it is updated from its repository.
create view staging.touched_lines as
select later.hash, path, earlier.hash as earlier_hash, blamed.hash as blamed_hash, line_count, code_count, neighbour_count
from derived.touched_lines as touched
join (from derived.replayed_commits semi join derived.landings using (hash)) as later using (number)
left join derived.replayed_commits as earlier on earlier.number = coalesce(true_origin, origin)
left join derived.replayed_commits as blamed on blamed.number = origin;

-- The rows of bug_origins for some commits. `commits` is the name of a table of hashes.
create macro staging.suspects(commits) as table
with landed as materialized (select hash from derived.landings semi join query_table(commits) using (hash)),

named as materialized (
    select hash, earlier_hash from staging.citations semi join landed using (hash) where kind = 'introduced_by'
),

fixing as (
    select hash from staging.verdicts semi join landed using (hash) where category = 'fix' union select hash from named
),

touched as (
    select
        hash, path, earlier_hash,
        rules.line_tier(nature, code_count, neighbour_count) as tier,
        rules.telling_lines(line_count, code_count, neighbour_count) as weight
    from staging.touched_lines
    semi join fixing using (hash)
    join staging.change_natures using (hash, path)
),

weighed as materialized (
    select hash, earlier_hash, sum(weight) filter (tier = best_tier) as weight, count(distinct path) as file_count
    from (select *, min(tier) over (partition by hash) as best_tier from touched)
    group by hash, earlier_hash
    having bool_or(tier = best_tier)
),

sizes as (
    select hash as earlier_hash, sum(additions) as additions
    from raw.file_changes
    where hash in (select earlier_hash from weighed)
    group by hash
),

-- Unknown lines keep their place, as if from the oldest commit that is known, so that no bystander takes it.
ranked as (
    select
        weighed.hash,
        earlier_hash,
        row_number() over (
            partition by weighed.hash
            order by
                rules.suspicion(
                    weight, file_count, fix.commit_time - coalesce(earlier.commit_time, oldest), coalesce(additions, 0)
                ) desc,
                earlier.commit_time desc,
                earlier_hash
        ) as blame_rank
    from weighed
    left join sizes using (earlier_hash)
    join raw.commits as fix using (hash)
    left join raw.commits as earlier on earlier.hash = earlier_hash
    cross join (select min(commit_time) as oldest from raw.commits semi join derived.landings using (hash))
),

judged as (
    select
        hash,
        earlier_hash,
        named.hash is not null as is_named,
        blame_rank,
        row_number() over (partition by hash order by named.hash is null, blame_rank, earlier_hash) = 1 as is_best,
        count(earlier_hash) over (partition by hash) as candidate_count,
        count(*) over (partition by hash) = 1 as is_alone,
        count(named.hash) over (partition by hash) > 0 as has_named
    from ranked
    full join named using (hash, earlier_hash)
)

select
    judged.hash,
    earlier_hash,
    is_named,
    blame_rank,
    is_best,
    candidate_count,
    rules.suspect_confidence(is_named, has_named, is_best, is_alone) as confidence,
    (fix.author_time - earlier.author_time) / 86400 as lifetime_days
from judged
join raw.commits as fix using (hash)
join raw.commits as earlier on earlier.hash = earlier_hash;
