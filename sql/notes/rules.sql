-- Where so many commits add tests, a feature would come with a test, docs or a public name.
create macro rules.least_commits_of_a_habit() as 50;

-- A changeset may name a package that its commit does not change, and Cargo's members may inherit their minimum.
create macro rules.may_concern_any_package(path, change) as
    starts_with(path, '.changeset/') and ends_with(path, '.md') and change = 'added' or path = 'Cargo.toml';
