-- Each release with those whose commits count as its own: the tags of its series on its commit, itself among them,
-- and for a final release those of its pre-releases.
create view staging.covered_releases as
with recursive known as materialized (from derived.releases join derived.tags using (name)),

covered(release, series, is_final, hash, previous) as (
    select name, series, not is_prerelease, hash, previous from known
    union
    select release, known.series, true, known.hash, known.previous
    from covered
    join known on name = covered.previous
    where is_final and is_prerelease
)

select distinct release, name as covered from covered join known using (series, hash);

-- The commits that are new in each release: those that a release which it covers was the first of the series to ship.
create view staging.release_commits as
select release, hash
from (
    select covered_releases.release, unnest(generate_series(first_number, last_number)) as number
    from staging.covered_releases
    join derived.shipments on shipments.release = covered
)
join derived.commit_numbers using (number);
