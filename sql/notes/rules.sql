-- A project in which at least this many commits add tests is expected to ship a feature with a test, docs or a public
-- name.
create macro rules.least_commits_of_a_habit() as 50;

-- Whether a changed file may concern packages outside its folder. A changeset can name any package, and the members of
-- a Cargo workspace may inherit their minimum Rust version from the root.
create macro rules.may_concern_any_package(path, change) as
    starts_with(path, '.changeset/') and ends_with(path, '.md') and change = 'added' or path = 'Cargo.toml';
