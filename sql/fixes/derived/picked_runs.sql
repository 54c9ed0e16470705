-- name: tables
-- A squashed commit lists the subjects of the commits that it was made from. If another branch cherry-picks those one
-- by one, the last pick gets the same signature as the squash, and so counts as its copy.
create or replace table derived.run_signatures (hash varchar, signature bigint);

-- name: forget
delete from derived.run_signatures where hash in (select unnest($hashes))

-- name: picks
select hash from derived.picks where is_alone and staging.is_among(hash, $hashes)

-- name: runs
-- The subjects of each run of two or more cherry-picks that ends at one of some commits.
with recursive picks as materialized (
    select hash, parents[1] as parent, subject
    from raw.commits semi join (from derived.picks where is_alone) using (hash)
),

runs(hash, parent, subjects) as (
    select hash, parent, [subject] from picks where hash in (select unnest($hashes))
    union all
    select runs.hash, earlier.parent, [subject] || subjects
    from runs
    join picks as earlier on earlier.hash = runs.parent
    where len(subjects) < rules.most_squashed_parts()
)

select hash, subjects from runs where len(subjects) > 1
