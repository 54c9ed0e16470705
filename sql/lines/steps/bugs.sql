-- Which releases have a bug. `bounds` is the name of a table with rows of staging.bug_bounds.

-- The commits by which a release gets a bug or loses it. A `form` is a cause or the fix, in any copy. It is in force
-- in a release that holds it, and holds none of the later commits that undo it. `mark` is the form or one of those.
create macro staging.bug_marks(bounds) as table
with changes as materialized (
    select hash as fix, 'possible' as kind, origin as hash from query_table(bounds) where origin is not null
    union select hash, 'likely', origin from query_table(bounds) where origin is not null and is_likely
    union select hash, 'cure', hash from query_table(bounds)
),

forms as materialized (
    select fix, kind, hash as change, form from changes join staging.forms_of('changes') using (hash)
),

-- A revert may be partial, so that of a cause rules no release out. And one on HEAD has not taken away what the fix
-- still had to mend.
turns as materialized (
    select fix, kind, change, form as hash, false as is_undoing from forms
    union
    select fix, kind, change, hash, is_undoing
    from forms
    join staging.revert_chains on earlier_hash = form
    where kind = 'cure' or kind = 'likely' and hash not in (select hash from derived.landings)
),

ranked as not materialized (from turns join derived.commits using (hash)),

-- Nothing is known of a history that is cut off, or that has another beginning than HEAD's.
roots as (
    select fix, hash
    from (
        select hash as fix, bool_or(origin is null) as is_unknown
        from query_table(bounds) where ground != 'setting' group by hash
    ), (select hash from derived.commits semi join derived.commit_numbers using (hash) where parents = [])
    where is_unknown or hash not in (select hash from derived.landings)
)

select fix as hash, kind, turns.hash as form, turns.hash as mark, is_undoing from turns where not is_undoing
union
select fix, kind, form.hash, undoing.hash, true
from (from ranked where not is_undoing) as form
join (from ranked where is_undoing) as undoing using (fix, kind, change)
where undoing.rank > form.rank
union
select fix, 'possible', hash, hash, false from roots;

-- For each fix, the stretches of a series' versions that are alike in what is known of its bug. The sums run upwards
-- through the heights at which a mark comes or goes, so the work does not grow with the number of releases.
create macro staging.bug_stretches(bounds) as table
with marks as materialized (from staging.bug_marks(bounds)),

at_risk as materialized (from staging.series_at_risk(bounds)),

placed as materialized (
    select own.*, number, number // 256 as block
    from (
        select marks.*, series from marks join at_risk using (hash)
        union all
        select hash, 'cure', left_with, left_with, false, series from at_risk where left_with is not null
    ) as own
    join derived.commit_numbers on commit_numbers.hash = mark
),

-- A join on ranges alone would compare each mark with each run. With blocks of numbers, it meets only those nearby.
steps as (
    select
        hash, series, kind, form, height,
        sum(case when is_undoing then 0 else step end) as held, sum(case when is_undoing then step else 0 end) as undone
    from placed
    join (
        select *, unnest(generate_series(first_number // 256, last_number // 256)) as block
        from derived.history_steps
        semi join at_risk using (series)
    ) using (series, block)
    where number between first_number and last_number
    group by all
),

forces as materialized (
    select hash, series, kind, height, force - lag(force, 1, 0) over upwards as step
    from (
        select *, (sum(held) over upwards > 0 and sum(undone) over upwards = 0)::integer as force
        from steps
        window upwards as (partition by hash, series, kind, form order by height)
    )
    window upwards as (partition by hash, series, kind, form order by height)
),

-- A line of releases that received a fix by a backport had the bug, at least in the release before.
backported as (
    select hash
    from marks
    where kind = 'cure' and not is_undoing
        and form in (select hash from derived.commit_numbers union all select hash from derived.landings)
        and hash not in (select hash from query_table(bounds) where ground = 'setting')
    group by hash
    having count(*) > 1
),

proofs as (
    select
        hash, forces.series, 'likely' as kind,
        unnest([before.height, fixed.height]) as height, unnest([1, -1]) as step
    from forces
    semi join backported using (hash)
    join derived.releases as fixed using (series, height)
    join derived.releases as before
        on (before.series, before.line, before.height + 1) = (fixed.series, fixed.line, fixed.height)
    semi join (from at_risk where left_with is null) using (hash, series)
    where kind = 'cure' and step = 1 and not fixed.is_floating
),

sums as (
    select
        hash, series, height as first_height, lead(height) over upwards - 1 as last_height,
        sum(sum(step) filter (kind = 'cure')) over upwards > 0 is true as is_cured,
        sum(sum(step) filter (kind != 'cure')) over upwards > 0 is true as is_exposed,
        sum(sum(step) filter (kind = 'likely')) over upwards > 0 is true as holds_the_cause
    from (from forces union all from proofs)
    group by hash, series, height
    window upwards as (partition by hash, series order by height)
)

select
    hash, series, first_height, coalesce(last_height, top) as last_height, is_cured, is_own,
    is_exposed and not is_cured as is_listed,
    is_listed and holds_the_cause and is_own as is_likely
from sums
join at_risk using (hash, series)
join (select series, max(height) as top from derived.releases group by series) using (series)
where is_exposed or is_cured;

-- Each unbroken run of a series' versions that may have a fix's bug, and each that likely has, with the release that
-- follows if that has the fix. `stretches` is the name of a table with rows of staging.bug_stretches.
create macro staging.bug_ranges(stretches) as table
with lined_up as materialized (
    select series, name, version, height, row_number() over (partition by series order by height) as place
    from derived.releases
    where not is_floating
),

listed as (
    select hash, series, unnest(case when stretches.is_likely then [false, true] else [false] end) as is_likely,
        generate_series(first_height, last_height) as heights
    from query_table(stretches) as stretches
    where is_listed
),

runs as (
    select hash, is_likely, series, min(place) as first_place, max(place) as last_place
    from (
        select *, place - row_number() over (partition by hash, is_likely, series order by place) as run
        from (select hash, is_likely, series, unnest(heights) as height from listed)
        join lined_up using (series, height)
    )
    group by hash, is_likely, series, run
)

select
    runs.hash,
    runs.is_likely,
    runs.series,
    case
        when cure.hash is not null then format('>= {}, < {}', first.version, next.version)
        when next.version is null then '>= ' || first.version
        when first_place = last_place then '= ' || first.version
        else format('>= {}, <= {}', first.version, last.version)
    end as versions,
    first.name as first_affected,
    last.name as last_affected,
    case when cure.hash is not null then next.name end as fixed_in,
    first_place
from runs
join lined_up as first on (first.series, first.place) = (runs.series, first_place)
join lined_up as last on (last.series, last.place) = (runs.series, last_place)
left join lined_up as next on (next.series, next.place) = (runs.series, last_place + 1)
left join (from query_table(stretches) where is_cured) as cure
    on (cure.hash, cure.series) = (runs.hash, runs.series) and next.height between first_height and last_height;
