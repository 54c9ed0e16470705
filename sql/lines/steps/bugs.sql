-- The commits that cause and that cure some bugs, by their numbers. Copies count, and a revert of the cause is a cure.
-- `origins` names a table with hash and earlier_hash, one row for each fix.
create macro staging.bug_marks(origins) as table
with carried as materialized (from staging.carriers),

copies as not materialized (
    select own.hash, other.hash as copy
    from derived.copy_groups as own
    join derived.copy_groups as other using (first_copy)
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
)

select marks.hash, number, is_cure
from (select *, false as is_cure from causes union all select *, true from cures) as marks
join derived.commit_numbers on commit_numbers.hash = mark;

-- Those of some pairs of a fix and a release in which the release holds a cure. Both arguments name tables.
create macro staging.cured(pairs, marks) as table
select distinct hash, release
from (select hash, release, number from query_table(pairs) join query_table(marks) using (hash) where is_cure)
join derived.holdings using (release)
where number between first_number and last_number;

-- The releases that hold a cause and no cure, among the series whose package the fix changes.
create macro staging.affected(origins, marks) as table
-- A fix from before a package moved changes none of its later folders.
with concerned as (
    from staging.changed_series(origins)
    union
    select hash, series from release_commits semi join query_table(origins) using (hash)
),

-- Nearly all later releases hold both the cause and the fix. To pass over those unseen, all series are laid out on one
-- scale, on which a run that matters ends between the two.
scale as materialized (select series, row_number() over (order by series) << 32 as start from derived.series),

stretches as materialized (
    select marks.hash, marks.number as cause, start + cause as low,
        start + case when fix.number >= cause then fix.number else (1::bigint << 32) - 1 end as high
    from query_table(marks) as marks
    join concerned using (hash)
    join scale using (series)
    left join derived.commit_numbers as fix using (hash)
    where not is_cure
),

exposed as materialized (
    select distinct hash, release, series
    from (
        select hash, release, series, first_number <= cause as holds_cause
        from stretches
        join (select *, start + last_number as finish from derived.holdings join scale using (series))
            on finish >= low and finish < high
    )
    where holds_cause
)

from exposed anti join staging.cured('exposed', marks) using (hash, release);

-- Each unbroken run of a series' versions that have a fix's bug, with the release that follows it if that has a cure.
create macro staging.bug_ranges(origins) as table
with marked as materialized (from staging.bug_marks(origins)),

lined_up as materialized (
    select series, name, version, row_number() over (partition by series order by height) as place
    from derived.releases
    where not is_floating
),

runs as (
    select hash, series, min(place) as first_place, max(place) as last_place
    from (
        select hash, lined_up.series, place,
            place - row_number() over (partition by hash, lined_up.series order by place) as run
        from staging.affected(origins, 'marked')
        join lined_up on name = release
    )
    group by hash, series, run
),

followed as materialized (
    select runs.*, name as release, version as next_version
    from runs
    left join lined_up on (lined_up.series, place) = (runs.series, last_place + 1)
)

select
    followed.hash,
    followed.series,
    case
        when cure.release is not null then format('>= {}, < {}', first.version, next_version)
        when next_version is null then '>= ' || first.version
        when first_place = last_place then '= ' || first.version
        else format('>= {}, <= {}', first.version, last.version)
    end as versions,
    first.name as first_affected,
    last.name as last_affected,
    cure.release as fixed_in,
    first_place
from followed
join lined_up as first on (first.series, first.place) = (followed.series, first_place)
join lined_up as last on (last.series, last.place) = (followed.series, last_place)
left join staging.cured('followed', 'marked') as cure on (cure.hash, cure.release) = (followed.hash, followed.release);
