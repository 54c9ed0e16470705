-- Which earlier commit a fix's lines point to. docs/lines.md has the measurements behind these rules.

-- Only a fix's most telling kind of line gives suspects. The implementation comes before tests and the rest, and
-- code that it changes before code that it inserts beside. Comments and blank lines come last.
create macro rules.line_tier(nature, code_count, neighbour_count) as case
    when nature = 'code' and code_count > 0 then 1
    when nature = 'code' and neighbour_count > 0 then 2
    when code_count > 0 then 3
    when neighbour_count > 0 then 4
    else 5
end;

create macro rules.telling_lines(line_count, code_count, neighbour_count) as
    coalesce(nullif(code_count, 0), nullif(neighbour_count, 0), line_count);

-- Most bugs are found young, and a fix tends to go back over the files that its cause changed. A large commit has
-- many lines that a fix may touch by chance.
create macro rules.suspicion(line_count, file_count, age_seconds, additions) as
    line_count * file_count / (1 + greatest(age_seconds, 0) / 86400) ^ 0.7 / (1 + additions) ^ 0.2;

-- Messages are what the lines were measured against, so the first two values are taken on the author's word.
create macro rules.suspect_confidence(is_named, has_named, is_best, is_alone) as (case
    when is_named then 0.95
    when has_named then 0.05
    when is_best and is_alone then 0.65
    when is_best then 0.35
    else 0.15
end)::double;
