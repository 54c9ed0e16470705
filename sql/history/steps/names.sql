create macro staging.short_ref_name(full_name) as regexp_replace(full_name, '^refs/(heads/|remotes/|tags/)?', '');

-- The year of a time, near enough to tell a project's periods apart.
create macro staging.year_of(seconds) as 1970 + coalesce(seconds, 0) // 31556952;
