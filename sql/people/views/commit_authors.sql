-- commit_authors: One row per commit and person who is its author or a co-author, on all refs.
-- grain: hash, person
-- is_co_author: Whether only a Co-authored-by trailer names the person.
create view commit_authors as
select hash, person, bool_and(is_co_author) as is_co_author
from staging.authorships(null)
join derived.persons using (name, email)
semi join derived.commits using (hash)
group by hash, person;
