-- Where so many commits add tests, a feature would come with a test, docs or a public name.
create macro rules.least_commits_of_a_habit() as 50;
