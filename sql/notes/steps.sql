-- For each given commit and each release line, the first release that ships the commit or a copy of it. A merge ships
-- with the packages whose commits it merged. `commits` is the name of a table of hashes.
create macro staging.first_releases(commits) as table
with forms as materialized (from staging.copies_and_carriers_of(commits)),

merged as materialized (
    select merge, number, landings.hash
    from (select hash, unnest([merged_by, landed_by]) as merge from derived.landings where merged_by is not null)
        as landings
    join derived.commit_numbers on commit_numbers.hash = merge
    where merge in (select hash from query_table(commits)) and exists (from derived.series_folders)
),

shipped as materialized (
    from release_commits where hash in (select form from forms union all select hash from merged)
),

shipping_releases as (
    select forms.hash, form, release from forms join shipped on shipped.hash = form
    union all
    select merge, merge, release
    from merged
    join shipped using (hash)
    join derived.release_ranges using (release)
    where number between first_number and last_number
)

select distinct on (shipping_releases.hash, series, line)
    shipping_releases.hash, series, release, nullif(form, shipping_releases.hash) as copy
from shipping_releases
join derived.releases on name = release
where not is_floating
order by shipping_releases.hash, series, line, height, form != shipping_releases.hash, form;

-- For each set of commits and each series that it changes, the first release that has all of the set's commits to that
-- series. `members` is the name of a table with the columns key (the set) and hash.
create macro staging.first_releases_of_all(members) as table
with firsts as (
    select hash, series, arg_min(release, (date, height)) as release, min(date) as date
    from (from release_commits semi join query_table(members) using (hash))
    join (select name as release, height from derived.releases where not is_floating) using (release)
    join (select name as release, date from releases) using (release)
    group by hash, series
),

changing as (from staging.changed_series(members)),

waiting as (select key, series from staging.unshipped('changing') join query_table(members) using (hash))

select key, arg_max(release, (date, release)) as release, max(date) as released_at
from firsts
join query_table(members) using (hash)
anti join waiting using (key, series)
group by key, series;

-- For each given commit, a sentence on why no release ships it.
create macro staging.why_unreleased(commits) as table
with living as (from staging.changed_series(commits) semi join (from staging.series where is_living) using (series)),

waiting as (select hash from staging.unshipped('living'))

select hash, case
    when hash in (from waiting) or number is null and len(parents) > 1 then 'Not released yet.'
    when number is null then 'Not released yet: it changes no package that has releases.'
    else 'No release brings it: it changes no package that has releases.'
end as reason
from derived.commits
semi join query_table(commits) using (hash)
left join derived.commit_numbers using (hash);
