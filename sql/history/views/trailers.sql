-- trailers: One row per trailer of a commit message, on all refs, co-authors included.
-- grain: hash, key, value, occurrence
-- key: The trailer's key as written, such as Co-authored-by.
-- value: The trailer's value, on one line.
-- occurrence: 1 for the first occurrence. If a message repeats the same key and value, the repeats count up from 2.
create view trailers as
select hash, key, value, row_number() over (partition by hash, key, value) as occurrence
from raw.trailers
semi join derived.commits using (hash);
