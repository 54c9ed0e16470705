-- Where so many commits add tests, a feature would come with a test, docs or a public name.
create macro rules.least_commits_of_a_habit() as 50;

create macro rules.is_a_changeset(path) as starts_with(path, '.changeset/') and ends_with(path, '.md');
