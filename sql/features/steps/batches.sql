-- A batch is a small set of commits on HEAD that vote on their feature together. It is the task that they mention, or
-- else the ticket in their subjects, or else the pull request that merged them.
create view staging.batches as
with requests as (select hash as merged_by from derived.pull_requests where is_alone),

memberships as (
    select hash, entity_key as batch, 1 as preference from staging.entity_mentions
    union all
    select hash, ticket, 2 from derived.feature_hints where ticket is not null
    union all
    select hash, merged_by, 3 from derived.landings semi join requests using (merged_by)
)

select hash, arg_min(batch, (preference, batch)) as batch
from (
    from memberships
    semi join derived.landings using (hash)
    qualify count(*) over (partition by batch) between 2 and rules.largest_batch()
)
group by hash;
