-- The pull request of each commit on HEAD: the one that its message names, else that of the nearest merge.
create view staging.pull_requests as
with recursive own as materialized (
    select hash, merged_by, len(parents) > 1 as is_merge, rules.pull_requests(subject, body) as targets
    from raw.commits
    join derived.landings using (hash)
),

-- A plain merge within a pull request's branch passes that request on to what it brings in. A batch of several
-- does not say which branch is whose.
passed_on(hash, target) as (
    select hash, targets[1] from own where is_merge and len(targets) = 1
    union all
    select own.hash, target from own join passed_on on passed_on.hash = merged_by where is_merge and targets = []
)

select hash, unnest(targets) as target from own
union all
select own.hash, target from own join passed_on on passed_on.hash = merged_by where targets = [];

-- The same for one commit, without reading every message. A test holds the two to the same answers.
create macro staging.pull_requests_of(wanted) as table
with recursive around(hash, distance) as (
    select wanted::varchar, 0
    union all
    select merged_by, distance + 1 from around join derived.landings using (hash) where merged_by is not null
),

nearest as (
    select distance, rules.pull_requests(subject, body) as targets
    from around
    join raw.commits using (hash)
    where targets != []
    order by distance
    limit 1
)

select unnest(targets) as target from nearest where distance = 0 or len(targets) = 1;
