-- A number that changes with all that tells which commit a changelog's entry means, apart from the commits' own names.
-- The habits of a year stand for its verdicts.
create view staging.grounds_of_claims as
select coalesce(bit_xor(digest), 0) as digest
from (
    select hash(name, hash) as digest from staging.tags
    union all select hash(year, form) from derived.habits
    union all select hash(hash, first_copy) from derived.copy_groups
    union all select hash(hash) from derived.verdicts where advisories != []
);
