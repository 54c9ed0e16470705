create macro staging.short_ref_name(full_name) as regexp_replace(full_name, '^refs/(heads/|remotes/|tags/)?', '');

-- The approximate year of a Unix time, which is exact enough to divide a project's history into periods. The divisor is
-- the number of seconds in an average year.
create macro staging.year_of(seconds) as 1970 + coalesce(seconds, 0) // 31556952;

-- Whether a time may be in a year or a later one. Unlike a condition on year_of, this lets DuckDB skip old row groups.
create macro staging.may_be_since(seconds, year) as year <= 1970 or seconds >= (year - 1970)::bigint * 31556952;
