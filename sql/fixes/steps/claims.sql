-- A checksum of the inputs that decide which commit a changelog's entry refers to, other than the commits' own hashes,
-- numbers and titles. If it changes, all entries are matched again. The habits stand in for the verdicts, because an
-- old commit's verdict changes only when the habits of its year do.
create view staging.claim_inputs_digest as
select coalesce(bit_xor(digest), 0) as digest
from (
    select hash(name, hash) as digest from staging.tags
    union all select hash(year, form) from derived.habits
    union all select hash(hash, first_copy) from derived.copy_groups
    union all select hash(hash) from derived.verdicts where advisories != []
);
