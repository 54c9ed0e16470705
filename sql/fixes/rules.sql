-- Whether a commit can be promoted to a fix by outside evidence: an entry in the changelog, or a merge from the private
-- fork of a security advisory.
create macro rules.can_be_promoted_to_a_fix(category, changes_implementation) as
    changes_implementation and category in ('fix', 'feature', 'refactor', 'other');

-- How many commits are sampled for each year, to find the project's habits in its messages.
create macro rules.commits_sampled_for_habits() as 100;

-- A fix follows up an earlier fix only if it is written within this time after that one.
create macro rules.seconds_to_follow_up() as 30 * 24 * 3600;

-- A commit time that is later than the author time by more than this is taken for the time of an import.
create macro rules.most_seconds_until_committed() as 60 * 24 * 3600;

-- The limits on what counts as a copy.

-- The longest run of cherry-picks that is compared with the list of subjects in a squashed commit.
create macro rules.most_squashed_parts() as 20;

-- A change may be applied again after a revert, and picked to many branches. A signature that recurs more often than
-- this belongs to a routine chore, and not to copies.
create macro rules.most_copies_on_a_branch() as 4;
create macro rules.most_copies() as 100;

-- How far back a reverted merge that is not on HEAD is searched for the commits that it brought.
create macro rules.most_commits_of_a_reverted_branch() as 50;

-- The rules that find the commit to which an entry of a changelog refers.

-- An entry may be written before its pull request lands. A much later commit only happens to have the number.
-- Ranks count microseconds.
create macro rules.longest_wait_for_a_listed_fix() as 30 * 86400 * 1000000::bigint;
create macro rules.most_commits_of_a_listed_fix() as 3;

-- A commit's title and a file's name, normalised like the title and the names of a `Claim` in fixes/claims.py.
create macro rules.as_a_title(title) as rtrim(lower(title), ' .,()[]');
create macro rules.as_a_name(path) as regexp_replace(lower(staging.file_name(path)), '[-_]|\..*', '', 'g');

create macro rules.confidence_of_a_listed_fix(is_named, has_advisory) as case
    when has_advisory and is_named then 0.95
    else 0.8
end;
