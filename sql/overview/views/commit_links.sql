-- commit_links: One row per pull request, issue or entity that a commit on HEAD belongs to or mentions.
-- grain: hash, kind, target, entity_key
-- kind: pull_request, issue or entity.
-- target: Such as #12, !12 for a GitLab merge request, owner/project#12, PROJ-34, or an entity's latest id.
-- relation: part_of (its pull request), closes or mentions.
-- entity_key: The entity's key. NULL for other kinds.
create view commit_links as
with pull_requests as materialized (from staging.pull_requests),

named as (
    select hash, 'issue' as kind, target, closes, null::varchar as entity_key
    from staging.issue_mentions
    anti join pull_requests using (hash, target)
    union all
    select hash, 'entity', entity_id, closes, entity_key from staging.entity_mentions
)

select hash, 'pull_request' as kind, target, 'part_of' as relation, null::varchar as entity_key from pull_requests
union all
select hash, kind, target, case when closes then 'closes' else 'mentions' end, entity_key
from named
semi join derived.landings using (hash);
