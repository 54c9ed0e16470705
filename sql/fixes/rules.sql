-- The limits on what counts as a copy.

create macro rules.most_squashed_parts() as 20;

-- A change may be applied again after a revert, and picked to many branches. What recurs more often is a routine.
create macro rules.most_copies_on_a_branch() as 4;
create macro rules.most_copies() as 100;
