-- The commits on HEAD that work on an entity: those that name it, those of a branch whose merge does, and those that
-- change its status or boxes and those of few others.
create view staging.entity_work as
with naming as materialized (
    select entity_key, hash from staging.entity_mentions semi join derived.landings using (hash)
),

advancing as (
    select distinct entity_key, hash
    from staging.entity_timeline
    where kind = 'criteria' or (kind = 'attributes' and 'status' in [change.field for change in attribute_changes])
)

from naming
union
select entity_key, landings.hash from naming join derived.landings on merged_by = naming.hash
union
from (from advancing qualify count(*) over (partition by hash) <= 3);
