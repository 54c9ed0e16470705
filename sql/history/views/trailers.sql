-- trailers: One row per trailer of a commit message, on all refs, co-authors included.
-- grain: hash, key, value, occurrence
-- key: The trailer's key as written, such as Co-authored-by.
-- value: The trailer's value, on one line.
-- occurrence: 1, and from 2 on where a message repeats the same trailer.
create view trailers as
select hash, key, value, row_number() over (partition by hash, key, value) as occurrence
from raw.trailers
semi join derived.commits using (hash);
