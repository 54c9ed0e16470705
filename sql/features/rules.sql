-- The thresholds and heuristics of feature grouping. steps/grouping.sql has an overview and an example.

-- Scopes ------------------------------------------------------------------------------------------------

-- A commit without a scope learns one from other commits to its files only if scopes have at least this share of those
-- files' votes. A single scope among the many commits to a file means nothing.
create macro rules.least_share_to_learn_a_scope() as 0.1;

-- A project habitually writes scopes if at least this share of its commits have one. In other projects, a word before a
-- colon may be there by chance.
create macro rules.least_share_of_scoped_commits() as 0.25;

-- Only this many of the scopes that were declared for a file are counted: those with the most votes.
create macro rules.most_scopes_of_a_file() as 12;

-- Paths -------------------------------------------------------------------------------------------------

create macro rules.is_generic_stem(stem) as
    stem in ('', 'lib', 'main', 'mod', 'index', '__init__', '__main__', 'package-info', 'module-info');

create macro rules.is_generic_folder(folder) as folder in (
    'src', 'source', 'sources', 'lib', 'libs', 'packages', 'pkg', 'crates', 'internal', 'include', 'main', 'java',
    'kotlin', 'scala', 'com', 'org', 'app', 'apps', 'components', 'modules', 'test', 'tests', '__tests__', 'spec', 't'
);

-- A file's name in lower case, without its extension and any test prefix or suffix. So `test_cart.py`, `CartTest.java`
-- and `cart.py` all have the stem `cart`.
create macro rules.stem(file_name) as lower(regexp_replace(
    regexp_replace(file_name, '(.)\..*', '\1'),
    '^[Tt]ests?[-_]|[-_](?:tests?|spec)$|(\w)(?:Tests?|TestCase)$|^Test([A-Z])', '\1\2', 'g'
));

-- A folder that more than this share of the commits change is too broad for one feature, so its subfolders and files
-- become features instead.
create macro rules.largest_share_of_a_feature_folder() as 0.25;

-- A folder that more than this share of the commits change is assumed to be named after the project.
create macro rules.least_share_of_the_project_folder() as 0.5;

-- Names that cannot be features: dot folders, folders of tests such as `api-tests`, and route parameters such as
-- `[id]`.
create macro rules.is_no_feature(name) as
    regexp_matches(name, '{python: features.hints.BRACKET}|\.|(^|[-_])tests?($|[-_])');

-- Votes -------------------------------------------------------------------------------------------------

-- The more often a file changes, the less it says about any one commit.
create macro rules.file_weight(commit_count) as 1 / pow(greatest(commit_count, 1), 0.25);

-- Code that all features use is rarely what a commit is about, so these names get a lower weight.
create macro rules.name_weight(name) as case
    when name in ('util', 'utils', 'common', 'shared', 'helpers', 'config', 'configs', 'types') then 0.3 else 1
end;

-- A vote for a feature counts three times if the commit's subject mentions that feature.
create macro rules.as_words(text) as
    ' ' || regexp_replace(text, '[{python: features.hints.BETWEEN_WORDS}]', ' ', 'g') || ' ';
create macro rules.rating(score, feature_words, subject_words) as
    score * case when contains(subject_words, feature_words) then 3 else 1 end;

-- A pull request or a task with more commits than this is about several things, so its commits do not vote together.
create macro rules.largest_batch() as 10;

-- Synonyms ----------------------------------------------------------------------------------------------

-- Normalises a name, so that `header` equals `headers` and `dev-server` equals `dev_server`.
create macro rules.spelling(name) as regexp_replace(name, '[-_ /]|s$', '', 'g');

-- "rt" abbreviates "runtime", and "h1" abbreviates "http1". "http" does not abbreviate "http1": the digits must match.
create macro rules.is_short(name) as regexp_full_match(name, '[a-z][a-z0-9]{1,3}');
create macro rules.abbreviates(short, long) as
    regexp_full_match(long, '[a-z0-9]+')
    and len(long) >= len(short) + 2
    and long like regexp_replace(short, '(.)', '\1%', 'g')
    and regexp_extract(short, '\d+') = regexp_extract(long, '\d+');

-- Two similar names are synonyms only if their commits change the same files. Each name has a vector of commit counts
-- by file, and the cosine similarity of the two vectors must be at least this.
create macro rules.least_similarity_of_synonyms() as 0.3;
