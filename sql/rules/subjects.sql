-- The parts of a subject in lower case, such as "fix(parser)!: handle tabs" or "[abc-12] sync: add a lock".

create macro rules.conventional_types() as [
    'feat', 'feature', 'fix', 'bugfix', 'hotfix', 'perf', 'refactor', 'revert', 'release', 'wip', 'types', 'dx',
    'workflow', 'deps', 'chore', 'ci', 'build', 'docs', 'doc', 'style', 'test', 'tests'
];

-- Tags and tickets say nothing about the change, and hide the words that open it.
create macro rules.without_tags(subject) as regexp_replace(subject,
    '^(?:\[[^\]]*\]:?|[a-z]{2,}-\d+\b[.:,]?|#\d+:?|:\w+:|[^\w\x{c0}-\x{1fff}\x{3000}-\x{d7ff}])+', '');

-- "type(scope): " or "area: ". An area may be a path, or a list such as "io, net".
create macro rules.prefix_pattern() as '^([\w./+-]+(?:, ?[\w./+-]+)*)(?: ?\(([^)]*)\))?!?:(?: |$)';

create macro rules.after_prefixes(subject) as
    regexp_replace(subject, '^(?:[^ :]+(?:, [^ :]+)*(?: ?\([^)]*\))?!?: +)+', '');
