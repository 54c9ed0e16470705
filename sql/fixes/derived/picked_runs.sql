-- name: tables
-- A squash lists the subjects of its parts. Where those are picked one by one, the last of them stands for it.
create or replace table derived.run_signs (hash varchar, sign bigint);

-- name: forget
delete from derived.run_signs where hash in (select unnest($hashes))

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
