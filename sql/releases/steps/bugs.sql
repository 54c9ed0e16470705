-- The releases that hold the cause of a bug or its cure, among the series whose package the fix changes. Copies count,
-- and a revert of the cause is a cure. `origins` names a table with hash and earlier_hash, one row for each fix,
-- and `groups` one with the rows of staging.copy_groups.
create macro staging.bug_holders(origins, groups) as table
with carried as materialized (from staging.carriers(groups)),

copies as not materialized (
    select own.hash, other.hash as copy
    from query_table(groups) as own
    join query_table(groups) as other using (first_copy)
    union all
    select hash, unnest([hash, carrier]) from carried
),

causes as materialized (
    select distinct origins.hash, coalesce(copy, earlier_hash) as mark
    from query_table(origins) as origins
    left join copies on copies.hash = earlier_hash
),

mendings as (
    select hash, hash as mark from query_table(origins)
    union
    select causes.hash, reverts.hash from causes join staging.reverts on earlier_hash = mark
),

cures as (
    select distinct mendings.hash, coalesce(copy, mark) as mark from mendings left join copies on copies.hash = mark
),

-- A fix from before a package moved changes none of its later folders.
concerned as (
    from staging.changed_series(origins)
    union
    select hash, series from release_commits semi join query_table(origins) using (hash)
)

select marks.hash, release, series, bool_or(is_cure) as is_cured
from (select *, false as is_cure from causes union all select *, true from cures) as marks
join derived.commit_numbers on commit_numbers.hash = mark
join concerned on concerned.hash = marks.hash
join derived.holdings using (series)
where number between first_number and last_number
group by marks.hash, release, series;

-- Each unbroken run of a series' versions that have a fix's bug, with the release that follows it.
create macro staging.bug_ranges(origins, groups) as table
with holders as materialized (from staging.bug_holders(origins, groups)),

lined_up as materialized (
    select series, name, version, row_number() over (partition by series order by height) as place
    from derived.releases
    where not is_floating
),

runs as (
    select hash, series, min(place) as first_place, max(place) as last_place
    from (
        select hash, holders.series, place,
            place - row_number() over (partition by hash, holders.series order by place) as run
        from holders
        join lined_up on name = release
        where not is_cured
    )
    group by hash, series, run
)

select
    runs.hash,
    runs.series,
    case
        when cure.release is not null then format('>= {}, < {}', first.version, following.version)
        when following.name is null then '>= ' || first.version
        when first_place = last_place then '= ' || first.version
        else format('>= {}, <= {}', first.version, last.version)
    end as versions,
    first.name as first_affected,
    last.name as last_affected,
    cure.release as fixed_in,
    first_place
from runs
join lined_up as first on (first.series, first.place) = (runs.series, first_place)
join lined_up as last on (last.series, last.place) = (runs.series, last_place)
left join lined_up as following on (following.series, following.place) = (runs.series, last_place + 1)
left join holders as cure on (cure.hash, cure.release) = (runs.hash, following.name);
