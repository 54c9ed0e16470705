-- trailers: One row per trailer of a commit message, on all refs, co-authors included.
-- grain: hash, key, value
-- key: The trailer's key as written, such as Co-authored-by.
-- value: The trailer's value, on one line.
create view trailers as
select hash, key, value
from raw.trailers
semi join derived.commits using (hash);
