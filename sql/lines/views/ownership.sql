-- ownership: One row per text file at HEAD and person who wrote lines of it.
-- grain: path, person
-- person: Who wrote them. NULL for the lines whose author is unknown.
-- line_count: The person's lines in the file.
-- share: The person's share of the file's lines, from 0 to 1.
-- last_date: The latest author date among the person's lines.
-- last_active: When the person last wrote or co-wrote a commit, on any ref.
create view ownership as
select
    path,
    person,
    sum(blame.line_count)::bigint as line_count,
    sum(blame.line_count) / sum(sum(blame.line_count)) over (partition by path) as share,
    max(date) as last_date,
    last_active
from blame
left join staging.last_activity using (person)
group by path, person, last_active;
