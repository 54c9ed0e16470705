-- What messages point at, once the rest of history is known.

-- The pull request of each commit on HEAD: the one that its message names, else that of the nearest merge.
create view staging.pull_requests as
with recursive own as materialized (
    select hash, pull_requests from derived.messages semi join derived.landings using (hash)
    where len(pull_requests) > 0
),

-- A plain merge within a pull request's branch passes that request on to what it brings in. A batch of several
-- does not say which branch is whose.
passed_on(hash, target) as (
    select hash, pull_requests[1] from own where len(pull_requests) = 1
    union all
    select landings.hash, target
    from derived.landings
    join passed_on on passed_on.hash = merged_by
    anti join own on own.hash = landings.hash
)

from passed_on
union all
select hash, unnest(pull_requests) from own where len(pull_requests) > 1;

-- What looks like a ticket may be an entity's id, and is then no issue.
create view staging.issue_mentions as
select hash, target, bool_or(closes) as closes
from (select hash, unnest(issues, recursive := true) from derived.messages)
where rules.plain_name(target) not in (select name from derived.entity_names where rules.is_distinctive_id(name))
group by all;

-- The earlier commits that messages revert, blame or follow up, by a hash that names exactly one.
create view staging.citations as
select distinct citing.hash, any_value(earlier.hash) as earlier_hash, kind
from (select hash, unnest(citations, recursive := true) from derived.messages) as citing
join derived.commits as earlier on left(earlier.hash, 7) = left(prefix, 7) and starts_with(earlier.hash, prefix)
group by citing.hash, prefix, kind
having count(distinct earlier.hash) = 1;
