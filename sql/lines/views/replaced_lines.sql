-- replaced_lines: One row per file of a non-merge commit on HEAD, and earlier commit whose lines it removed
--     or changed.
-- grain: hash, path, earlier_hash
-- path: The file's path in that commit.
-- earlier_hash: The commit that had written the lines. NULL if that is unknown.
-- line_count: How many of that commit's lines were removed or changed.
create view replaced_lines as
select hash, path, blamed_hash as earlier_hash, sum(line_count)::integer as line_count
from staging.touched_lines
where touched_lines.line_count > 0
group by all;
