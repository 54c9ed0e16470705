-- Which releases have a bug. `bounds` is the name of a table with rows of staging.bug_bounds.

-- The commits that turn a bug on or off in a release that contains them.
--
-- `kind` is 'possible' or 'likely' for a cause, and 'fix' for the fix. A `form` is a commit that makes that change: the
-- original, a copy such as a cherry-pick, or a larger commit that includes it. A form is *in effect* in a release that
-- contains it and none of its later reverts. `toggle` is the form itself, or with `is_undoing`, one of those reverts.
create macro staging.bug_toggles(bounds) as table
with changes as materialized (
    select hash as fix, 'possible' as kind, origin as hash from query_table(bounds) where origin is not null
    union select hash, 'likely', origin from query_table(bounds) where origin is not null and is_likely
    union select hash, 'fix', hash from query_table(bounds)
),

forms as materialized (
    select fix, kind, hash as change, form from changes join staging.copies_and_carriers_of('changes') using (hash)
),

-- A revert may be partial, so reverting a cause never rules a release out. It only makes the release unlikely, and only
-- if the revert is not on HEAD: there the bug evidently survived it, since the fix was still needed.
forms_and_reverts as materialized (
    select fix, kind, change, form as hash, false as is_undoing from forms
    union
    select fix, kind, change, hash, is_undoing
    from forms
    join staging.revert_chains on earlier_hash = form
    where kind = 'fix' or kind = 'likely' and hash not in (select hash from derived.landings)
),

ranked as not materialized (from forms_and_reverts join derived.commits using (hash)),

-- Root commits count as possible causes where nothing is known: all roots if the bug's origin is unknown, and in any
-- case those that are not in HEAD's history.
roots as (
    select fix, hash
    from (
        select hash as fix, bool_or(origin is null) as is_unknown
        from query_table(bounds) where ground != 'setting' group by hash
    ), (select hash from derived.commits semi join derived.commit_numbers using (hash) where parents = [])
    where is_unknown or hash not in (select hash from derived.landings)
)

select fix as hash, kind, own.hash as form, own.hash as toggle, is_undoing
from forms_and_reverts as own
where not is_undoing
union
select fix, kind, form.hash, undoing.hash, true
from (from ranked where not is_undoing) as form
join (from ranked where is_undoing) as undoing using (fix, kind, change)
where undoing.rank > form.rank
union
select fix, 'possible', hash, hash, false from roots;

-- Commit numbers are grouped into blocks, so that a join on ranges of numbers can also be a join on equal blocks.
create macro staging.block_of(number) as number // 256;

-- For each fix and series, the *stretches*: ranges of consecutive versions that have the same status. A version's
-- `height` is its position in its series. `is_listed` means that the stretch cannot be ruled out.
--
-- The status is computed by running sums over only those heights at which a toggle enters or leaves the history. So the
-- work does not grow with the number of releases.
create macro staging.bug_stretches(bounds) as table
with toggles as materialized (from staging.bug_toggles(bounds)),

at_risk as materialized (from staging.series_at_risk(bounds)),

numbered as materialized (
    select own.*, number, staging.block_of(number) as block
    from (
        select toggles.*, series from toggles join at_risk using (hash)
        union all
        select hash, 'fix', left_with, left_with, false, series from at_risk where left_with is not null
    ) as own
    join derived.commit_numbers on commit_numbers.hash = toggle
),

-- A join on ranges alone would compare every toggle with every run. With blocks, a toggle meets only the runs near it.
steps as (
    select
        hash, series, kind, form, height,
        sum(case when is_undoing then 0 else step end) as contained,
        sum(case when is_undoing then step else 0 end) as undone
    from numbered
    join (
        select *, unnest(generate_series(staging.block_of(first_number), staging.block_of(last_number))) as block
        from derived.history_steps
        semi join at_risk using (series)
    ) using (series, block)
    where number between first_number and last_number
    group by all
),

-- `step` is 1 at the height where a form comes into effect, and -1 where it ceases to be.
effect_steps as materialized (
    select hash, series, kind, height, in_effect - lag(in_effect, 1, 0) over upwards as step
    from (
        select *, (sum(contained) over upwards > 0 and sum(undone) over upwards = 0)::integer as in_effect
        from steps
        window upwards as (partition by hash, series, kind, form order by height)
    )
    window upwards as (partition by hash, series, kind, form order by height)
),

-- If a fix was backported to 2.1.5, then 2.1.4 evidently had the bug, whatever the traced lines show.
backported as (
    select hash
    from toggles
    where kind = 'fix' and not is_undoing
        and form in (select hash from derived.commit_numbers union all select hash from derived.landings)
        and hash not in (select hash from query_table(bounds) where ground = 'setting')
    group by hash
    having count(*) > 1
),

before_backports as (
    select
        hash, effect_steps.series, 'likely' as kind,
        unnest([before.height, fixed.height]) as height, unnest([1, -1]) as step
    from effect_steps
    semi join backported using (hash)
    join derived.releases as fixed using (series, height)
    join derived.releases as before
        on (before.series, before.line, before.height + 1) = (fixed.series, fixed.line, fixed.height)
    semi join (from at_risk where left_with is null) using (hash, series)
    where kind = 'fix' and step = 1 and not fixed.is_floating
),

sums as (
    select
        hash, series, height as first_height, lead(height) over upwards - 1 as last_height,
        sum(sum(step) filter (kind = 'fix')) over upwards > 0 is true as is_fixed,
        sum(sum(step) filter (kind != 'fix')) over upwards > 0 is true as is_exposed,
        sum(sum(step) filter (kind = 'likely')) over upwards > 0 is true as has_likely_cause
    from (from effect_steps union all from before_backports)
    group by hash, series, height
    window upwards as (partition by hash, series order by height)
)

select
    hash, series, first_height, coalesce(last_height, top) as last_height, is_fixed, is_own,
    is_exposed and not is_fixed as is_listed,
    is_listed and has_likely_cause and is_own as is_likely
from sums
join at_risk using (hash, series)
join (select series, max(height) as top from derived.releases group by series) using (series)
where is_exposed or is_fixed;

-- The version ranges of each fix, as an advisory would write them: those that cannot be ruled out, and with `is_likely`
-- those that likely have the bug. `fixed_in` is the release after the range, if that has the fix. `stretches` is the
-- name of a table with rows of staging.bug_stretches.
create macro staging.bug_ranges(stretches) as table
with in_order as materialized (
    select series, name, version, height, row_number() over (partition by series order by height) as place
    from derived.releases
    where not is_floating
),

-- Each stretch with the places of its first and last release. One that has only floating tags has no row.
listed as (
    select
        hash, stretches.series, unnest(case when stretches.is_likely then [false, true] else [false] end) as is_likely,
        first.place as first_place, last.place as last_place
    from (from query_table(stretches) where is_listed) as stretches
    asof join in_order as first on first.series = stretches.series and stretches.first_height <= first.height
    asof join in_order as last on last.series = stretches.series and stretches.last_height >= last.height
    where first.place <= last.place
),

-- Stretches that follow each other with no release between them are one run.
runs as (
    select hash, is_likely, series, min(first_place) as first_place, max(last_place) as last_place
    from (
        select *, last_place - sum(last_place - first_place + 1) over upwards as releases_left_out
        from listed
        window upwards as (partition by hash, is_likely, series order by first_place)
    )
    group by hash, is_likely, series, releases_left_out
)

select
    runs.hash,
    runs.is_likely,
    runs.series,
    case
        when fixed_stretch.hash is not null then format('>= {}, < {}', first.version, next.version)
        when next.version is null then '>= ' || first.version
        when first_place = last_place then '= ' || first.version
        else format('>= {}, <= {}', first.version, last.version)
    end as versions,
    first.name as first_affected,
    last.name as last_affected,
    case when fixed_stretch.hash is not null then next.name end as fixed_in,
    first_place
from runs
join in_order as first on (first.series, first.place) = (runs.series, first_place)
join in_order as last on (last.series, last.place) = (runs.series, last_place)
left join in_order as next on (next.series, next.place) = (runs.series, last_place + 1)
left join (from query_table(stretches) where is_fixed) as fixed_stretch
    on (fixed_stretch.hash, fixed_stretch.series) = (runs.hash, runs.series)
        and next.height between first_height and last_height;
