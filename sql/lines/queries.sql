-- name: has_releases
select exists (from derived.releases)

-- name: asked_fixes
select unnest($hashes::varchar[]) as hash

-- name: bounds
from staging.bug_bounds($fixes)

-- name: stretches
from staging.bug_stretches($bounds)

-- name: ranges
select * exclude (first_place) from staging.bug_ranges($stretches) order by series, first_place

-- name: doubts
-- For each fix, the reasons why its affected versions are not known. They are the keys of `_DOUBTS` in affected.py.
select distinct hash, case ground when 'line' then 'cut off' else ground end
from query_table($bounds) where origin is null
union
select hash, 'no package' from query_table($stretches) where is_listed and not is_own
order by all

-- name: beginnings
-- The commits at which the affected ranges begin: for each copy of a fix, the oldest origin of its lines, and the
-- likely origin.
with known as materialized (
    select bounds.*, rank from query_table($bounds) as bounds join derived.commits on commits.hash = origin
),

chosen as (
    select * replace (false as is_likely) from known qualify rank = min(rank) over (partition by hash, copy)
        and (ground != 'message' or rank = min(rank) over (partition by hash))
    union all
    from known where is_likely
),

-- If several copies lead to the same commit, one row is enough. That of the requested fix itself is preferred.
one_per_origin as materialized (
    select distinct on (hash, is_likely, origin) *
    from chosen
    order by hash, is_likely, origin, traced is distinct from hash, traced
)

select
    own.hash as fix, is_likely, origin, date, subject, ground,
    format('{}^:{}:{}', left(traced, 7), coalesce(old_path, own.path), line_number) as place, old_blob, line_number
from one_per_origin as own
join staging.commits on commits.hash = origin
left join (from raw.file_changes where hash in (select traced from one_per_origin)) as changes
    on (changes.hash, changes.path) = (traced, own.path)
order by is_likely, own.rank, origin
