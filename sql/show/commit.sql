-- name: choose
create temporary table picked as select $key::varchar as hash

-- name: facts
with own as materialized (from staging.messages where hash = $key),

requests as materialized (from staging.pull_requests_of($key))

select
    hash,
    chosen.subject,
    (select nullif(rules.title(subject, body), subject) from own) as title,
    date,
    person,
    (select list(distinct person order by person) from staging.authorships([$key]) join derived.persons using (name, email)
        where is_co_author and person != chosen.person) as co_authors,
    category,
    reason,
    confidence,
    (select feature from staging.grouping where hash = $key) as feature,
    (select string_agg(target, ' ' order by target) from requests) as pull_request,
    (select list(target order by target) from staging.issue_mentions('own') anti join requests using (target)) as issues,
    hash in (select hash from derived.landings) as on_head
from chosen

-- name: files
select change, additions, deletions, path from raw.file_changes where hash = $key order by additions + deletions desc, path

-- name: merged
select hash, date, person, subject
from staging.commits
where hash in (select hash from derived.landings where merged_by = $key)
order by rank desc, hash

-- name: copies
-- Only a commit that has something in common with it can be a copy.
with own as materialized (
    select rules.without_pull_request(rules.title(subject, body)) as title, body from raw.commits where hash = $key
),

alike as materialized (
    select hash
    from raw.commits, (select title, body as own_body, nullif(regexp_extract(body, 'Change-Id: \w+'), '') as id from own)
    where (title != '' and contains(subject, title)) or contains(body, $key) or contains(body, id)
        or (contains(own_body, 'cherry picked') and contains(own_body, hash))
    union
    select hash
    from raw.file_changes
    where (path, digest) in (select path, digest from raw.file_changes where hash = $key and digest is not null)
    union
    select $key
),

copies as materialized (from staging.copies('alike'))

select hash, date, hash in (select hash from derived.landings) as on_head, subject
from copies
join staging.commits using (hash)
where hash != $key and first_copy = (select first_copy from copies where hash = $key)
order by rank, hash

-- name: links
-- What its message says of earlier commits, and what later ones say of it.
with citing as materialized (
    select hash, subject, body from staging.messages where hash = $key or contains(message, $key[:7])
),

cited as materialized (from staging.citations('citing')),

sides as (
    select replace(kind, '_', ' ') as relation, earlier_hash as hash from cited where hash = $key
    union all
    select case kind when 'reverts' then 'reverted by' when 'follows_up' then 'followed up by' else 'blamed by' end, hash
    from cited
    where earlier_hash = $key
)

select relation, hash, date, subject from sides join staging.commits using (hash) order by rank, hash

-- name: suspects
select earlier_hash as hash, date, person, subject, confidence
from staging.suspects('picked') as suspects
join staging.commits on commits.hash = earlier_hash
order by is_best desc, blame_rank
