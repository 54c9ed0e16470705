-- Whether a commit is such that the word of a changelog or of an advisory's fork can make it a fix.
create macro rules.may_be_a_quiet_fix(category, changes_implementation) as
    changes_implementation and category in ('fix', 'feature', 'refactor', 'other');

-- The limits on what counts as a copy.

create macro rules.most_squashed_parts() as 20;

-- A change may be applied again after a revert, and picked to many branches. What recurs more often is a routine.
create macro rules.most_copies_on_a_branch() as 4;
create macro rules.most_copies() as 100;

-- How far back a reverted merge that is not on HEAD is searched for the commits that it brought.
create macro rules.most_commits_of_a_side() as 50;

-- Which commit an entry of a changelog means.

-- An entry may be written before its pull request lands. A much later commit only happens to have the number.
-- Ranks count microseconds.
create macro rules.longest_wait_for_a_listed_fix() as 30 * 86400 * 1000000::bigint;
create macro rules.most_commits_of_a_listed_fix() as 3;

create macro rules.as_a_title(title) as rtrim(lower(title), ' .,()[]');
create macro rules.as_a_name(path) as regexp_replace(lower(staging.file_name(path)), '[-_]|\..*', '', 'g');

create macro rules.confidence_of_a_listed_fix(is_named, has_advisory) as case
    when has_advisory and is_named then 0.95
    else 0.8
end;
