-- The rules that rank the suspects of a fix: the earlier commits that may have caused its bug. docs/accuracy.md has the
-- measurements behind them.

-- How good some touched lines are as evidence, where 1 is best. Only a fix's best tier gives suspects. The
-- implementation comes before tests and other files, and changed code before the neighbours of an insertion. Comments
-- and blank lines come last.
create macro rules.line_tier(nature, code_count, neighbour_count) as case
    when nature = 'code' and code_count > 0 then 1
    when nature = 'code' and neighbour_count > 0 then 2
    when code_count > 0 then 3
    when neighbour_count > 0 then 4
    else 5
end;

-- The number of lines that count in that tier.
create macro rules.line_weight(line_count, code_count, neighbour_count) as
    coalesce(nullif(code_count, 0), nullif(neighbour_count, 0), line_count);

-- The score by which suspects are ranked. It falls with a suspect's age, because most bugs are found soon. It rises
-- with the number of files, because a fix tends to revisit the files that its cause changed. It falls with the
-- suspect's size, because a large commit has many lines that a fix may touch by chance.
create macro rules.suspicion(line_count, file_count, age_seconds, additions) as
    line_count * file_count / (1 + greatest(age_seconds, 0) / 86400) ^ 0.7 / (1 + additions) ^ 0.2;

-- The measured share of such suspects that are the cause. A cause that a message names could not be measured, because
-- those messages served as the ground truth, so its author is trusted. Vulnerabilities tend to be old, so a commit that
-- only reworded the lines of a security fix is seldom the cause.
create macro rules.suspect_confidence(is_stated, is_named, is_best, is_alone, is_first_author, is_security) as (case
    when is_stated then 1
    when is_named then 0.95
    when not is_best then 0.05
    when is_alone and is_first_author then 0.6
    when is_security and not is_first_author then 0.1
    when is_alone then 0.45
    else 0.25
end)::double;

-- The commit at which a bug likely begins is chosen by a vote: each line that the fix touches votes for its first
-- origin. staging.bug_bounds counts the votes, and has an example.

-- A changed line is the strongest evidence. A statement next to an insertion is weaker, and other context is weakest.
create macro rules.votes_of_lines(code_count, neighbour_count, context_count) as
    9 * code_count + 4 * neighbour_count + context_count;

-- If a feature was the last to change the very lines that the fix changes, it is a likelier cause than the commit that
-- first wrote them.
create macro rules.votes_for_a_later_feature(code_count) as 18 * code_count;

-- The factor on a commit's votes. Bugs tend to come with features. A refactoring mostly restates older code, often too
-- freely for its lines to be matched as rewordings. `is_spared` means that the commit is in a release which did not get
-- the backported fix, and such a commit is seldom the cause.
create macro rules.weight_of_an_origin(category, is_spared) as case when is_spared then 1 else 5 end * case
    when category = 'feature' then 3
    when category in ('refactor', 'format', 'release') then 1
    else 2
end;

-- The measured share of such releases that really have the bug. `ground` is the kind of evidence for the likely origin,
-- and `share` is the fraction of the votes that this origin won.
create macro rules.release_confidence(is_likely, ground, share) as (case
    when ground = 'setting' then 1
    when ground = 'message' then case when is_likely then 0.95 else 0.1 end
    when share >= 0.75 then case when is_likely then 0.85 else 0.1 end
    else case when is_likely then 0.75 else 0.3 end
end)::double;
