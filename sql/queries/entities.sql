-- name: find
-- Who holds the name now comes before who held it once.
select entity_key
from (
    select
        entity_key,
        is_at_head and (lower(entity_id) = lower($name) or entities.path = $name) as holds_it_now
    from derived.entities
    semi join (from derived.entity_steps where lower(id) = lower($name) or $name in (path, entity_key))
        using (entity_key)
)
qualify holds_it_now = max(holds_it_now) over ()

-- name: ids
select distinct entity_id from derived.entities order by all

-- name: summaries
select entity_key, entity_id, entity_type, title, status, path, is_at_head
from staging.entities
where entity_key in (select unnest($keys))
order by is_at_head desc, path

-- name: events
select
    timeline.*,
    concat_ws(chr(10) || chr(10), coalesce(wrapped_subject, commits.subject), nullif(body, '')) as message
from entity_timeline as timeline
join raw.commits using (hash)
join staging.commits_in_window($since, $hashes, $author) using (hash)
where staging.is_among(entity_key, $keys)
    and staging.is_among(lower(entity_type), $types)
    and not list_contains($without::varchar[], kind)
    and ($status::varchar is null or lower($status::varchar) in [
        lower(change.to_value) for change in attribute_changes if change.field = 'status'
    ])
order by rank desc, hash desc, entity_id desc, entity_key, position desc
limit $limit

-- name: naming_commits
select hash, date, author, subject
from staging.commits
semi join (from staging.entity_mentions where entity_key = $key) using (hash)
order by rank desc, hash desc
