-- The judgements behind feature grouping.

-- Scopes ------------------------------------------------------------------------------------------------

-- A stray scope among the many commits to a file teaches nothing.
create macro rules.least_support() as 0.1;

-- Where fewer commits than this have a scope, a word before a colon may be there by chance.
create macro rules.habitual_share() as 0.25;

-- Paths -------------------------------------------------------------------------------------------------

create macro rules.is_generic_stem(stem) as
    stem in ('', 'lib', 'main', 'mod', 'index', '__init__', '__main__', 'package-info', 'module-info');

create macro rules.is_generic_folder(folder) as folder in (
    'src', 'source', 'sources', 'lib', 'libs', 'packages', 'pkg', 'crates', 'internal', 'include', 'main', 'java',
    'kotlin', 'scala', 'com', 'org', 'app', 'apps', 'components', 'modules', 'test', 'tests', '__tests__', 'spec', 't'
);

-- A test's name is its subject's name with a mark on it.
create macro rules.stem(file_name) as lower(regexp_replace(
    regexp_replace(file_name, '(.)\..*', '\1'),
    '^[Tt]ests?[-_]|[-_](?:tests?|spec)$|(\w)(?:Tests?|TestCase)$|^Test([A-Z])', '\1\2', 'g'
));

-- A folder that holds a larger share of the commits is split into what it holds.
create macro rules.largest_share() as 0.25;

-- A folder that holds a larger share still is taken to bear the project's own name.
create macro rules.project_share() as 0.5;

-- Dot folders, the folders of test projects, and the blanks in a route, such as `[id]`.
create macro rules.is_no_feature(name) as
    regexp_matches(name, '{python: features.hints.BRACKET}|\.|(^|[-_])tests?($|[-_])');

-- Votes -------------------------------------------------------------------------------------------------

-- A file says less about a commit if it changes often.
create macro rules.file_weight(commit_count) as 1 / pow(greatest(commit_count, 1), 0.25);

-- What all features use is rarely what a commit is about.
create macro rules.name_weight(name) as case
    when name in ('util', 'utils', 'common', 'shared', 'helpers', 'config', 'configs', 'types') then 0.3 else 1
end;

-- A feature that the subject names is the more likely.
create macro rules.as_words(text) as ' ' || regexp_replace(text, '[{python: features.hints.BETWEEN_WORDS}]', ' ', 'g') || ' ';
create macro rules.rating(score, feature_words, subject_words) as
    score * case when contains(subject_words, feature_words) then 3 else 1 end;

-- A pull request or a task with more commits than this is about more than one thing.
create macro rules.largest_batch() as 10;

-- Synonyms ----------------------------------------------------------------------------------------------

-- Names that differ only in a plural or in what joins their words have one spelling.
create macro rules.spelling(name) as regexp_replace(name, '[-_ /]|s$', '', 'g');

-- "rt" abbreviates "runtime", and "h1" "http1". "http" does not, for it lacks the number.
create macro rules.is_short(name) as regexp_full_match(name, '[a-z][a-z0-9]{1,3}');
create macro rules.abbreviates(short, long) as
    regexp_full_match(long, '[a-z0-9]+')
    and len(long) >= len(short) + 2
    and long like regexp_replace(short, '(.)', '\1%', 'g')
    and regexp_extract(short, '\d+') = regexp_extract(long, '\d+');

-- The cosine between two groups' counts of commits by file, from which their files agree.
create macro rules.least_likeness() as 0.3;
