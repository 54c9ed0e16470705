-- blame: One row per run of lines at HEAD that one commit wrote, as git blame reports it. The commits in HEAD's
--     .git-blame-ignore-revs and in blame.ignoreRevsFile are ignored. A binary file or a missing blob has no rows.
-- grain: path, start_line
-- start_line: The run's first line, from 1.
-- line_count: The lines in the run.
-- hash: The commit that wrote them. NULL if that is unknown, as beyond the boundary of a shallow clone.
-- person: Who wrote them.
create view blame as
select path, start_line, line_count, hash, date, author, person
from (select path, start_line, sum(line_count)::integer as line_count, origin from derived.line_runs group by all)
left join (select number, hash, date, author, person from derived.replayed_commits join staging.commits using (hash))
    on number = origin;
