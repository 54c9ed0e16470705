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

-- Messages are what the lines were measured against, so what is named is taken on its author's word. Vulnerabilities
-- are old, so a commit that only reworded their lines is seldom the cause.
create macro rules.suspect_confidence(is_stated, is_named, is_best, is_alone, is_first_author, is_security) as (case
    when is_stated then 1
    when is_named then 0.95
    when not is_best then 0.05
    when is_alone and is_first_author then 0.6
    when is_security and not is_first_author then 0.1
    when is_alone then 0.45
    else 0.25
end)::double;

-- Where a bug likely begins is a vote among the first origins of a fix's lines. docs/releases.md has the method.

-- What a fix changes says most. What stands around says more of an insertion than of a change.
create macro rules.votes_of_lines(code_count, neighbour_count, context_count) as
    9 * code_count + 4 * neighbour_count + context_count;

-- A feature that has changed the very lines which the fix changes is likelier than whoever wrote them first.
create macro rules.votes_for_a_later_feature(code_count) as 18 * code_count;

-- Bugs come with features. A refactoring mostly restates code, beyond what its likeness can follow.
-- What a release holds that was spared the fix is seldom the cause.
create macro rules.weight_of_an_origin(category, is_spared) as case when is_spared then 1 else 5 end * case
    when category = 'feature' then 3
    when category in ('refactor', 'format', 'release') then 1
    else 2
end;

-- The share of listed releases that have the bug. `ground` is the likely range's, and `share` its part of the vote.
create macro rules.release_confidence(is_likely, ground, share) as (case
    when ground = 'setting' then 1
    when ground = 'message' then case when is_likely then 0.95 else 0.1 end
    when share >= 0.75 then case when is_likely then 0.85 else 0.1 end
    else case when is_likely then 0.75 else 0.3 end
end)::double;
