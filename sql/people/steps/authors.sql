-- The co-authors that Co-authored-by trailers name, before the mailmap is applied.
create view staging.co_authors as
select
    hash,
    trim(regexp_extract(value, '^[^<>]*')) as written_name,
    trim(regexp_extract(value, '<([^<>]*)>', 1)) as written_email
from raw.trailers
where lower(key) = 'co-authored-by' and (written_name != '' or written_email != '');

-- The authors and co-authors of some commits, after the mailmap.
create macro staging.authorships(hashes) as table
select hash, coalesce(name, written_name) as name, coalesce(email, written_email) as email, is_co_author
from (
    select hash, author as written_name, author_email as written_email, false as is_co_author
    from raw.commits where staging.is_among(hash, hashes)
    union all
    select *, true from staging.co_authors where staging.is_among(hash, hashes)
)
left join derived.people using (written_name, written_email);

-- When each person last wrote or co-wrote a commit, on any ref.
create view staging.last_activity as
select person, to_timestamp(max(author_time)) as last_active
from staging.authorships(null)
semi join derived.commits using (hash)
join raw.commits using (hash)
join derived.persons using (name, email)
group by person;
