-- The judgements behind feature grouping.

create macro rules.is_noise_type(type) as
    coalesce(type in ('chore', 'ci', 'build', 'docs', 'doc', 'style', 'test', 'tests'), false);

-- Of a list of scopes, the first counts.
create macro rules.first_scope(scope) as trim(split_part(scope, ',', 1));

create macro rules.is_usable_scope(scope) as
    regexp_matches(scope, '\pL')
    and not rules.is_ticket(scope)
    and not regexp_full_match(scope,
        '((added|all|bld|breaking|bug|cleanup|cln|enh|fixe[sd]|fixup|maint|minor|misc|mnt|nit|sty|tst|updated?)/?)+');

create macro rules.is_generic_segment(segment) as segment in (
    '', 'src', 'source', 'sources', 'lib', 'libs', 'packages', 'pkg', 'crates', 'internal', 'include', 'main', 'java',
    'kotlin', 'scala', 'com', 'org', 'app', 'apps', 'components', 'modules', 'test', 'tests', '__tests__', 'spec', 't',
    'mod', 'index', '__init__'
);

-- A test's name is its subject's name with a mark on it.
create macro rules.stem(file_name) as
    regexp_replace(regexp_replace(file_name, '(.)\..*', '\1'), '^tests?[-_]|[-_](tests?|spec)$', '', 'g');

-- A folder that holds a larger share of the commits is split into what it holds.
create macro rules.largest_share() as 0.25;

-- A file says more about a commit the more of it changed, and less if it is a test or changes often.
create macro rules.file_weight(role, churn, commit_count) as
    case when role = 'test' then 0.3 else 1 end * sqrt(1 + churn) / pow(commit_count, 0.25);

-- A feature that the subject names is the more likely.
create macro rules.as_words(text) as ' ' || translate(text, '-_/.,:()`"''', '           ') || ' ';
create macro rules.rating(score, feature, subject) as
    round(score * case when contains(rules.as_words(subject), rules.as_words(feature)) then 3 else 1 end, 9);

-- A stray scope among the many commits to a file teaches nothing.
create macro rules.least_support() as 0.1;
