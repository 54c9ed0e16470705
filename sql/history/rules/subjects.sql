-- The parts of a subject in lower case, such as "fix(parser)!: handle tabs" or "[abc-12] sync: add a lock".

create macro rules.conventional_types() as [
    'feat', 'feature', 'fix', 'bugfix', 'hotfix', 'perf', 'refactor', 'revert', 'release', 'wip', 'types', 'dx',
    'workflow', 'deps', 'chore', 'ci', 'build', 'docs', 'doc', 'style', 'test', 'tests'
];

-- Tags and tickets say nothing about the change, and hide the words that open it.
create macro rules.without_tags(subject) as regexp_replace(subject,
    '^(?:\[[^\]]*\]:?|(?:[a-z][a-z0-9_]*[a-z]-|bug )\d+\b[.:,]?|#\d+:?|:\w+:'
    || '|[^\w\x{c0}-\x{1fff}\x{3000}-\x{d7ff}])+', '');

-- "type(scope): " or "area: ". An area may be a path, or a list such as "io, net".
create macro rules.prefix_pattern() as '^([\w./+-]+(?:, ?[\w./+-]+)*)(?: ?\(([^)]*)\))?!?:(?: |$)';

create macro rules.after_prefixes(subject) as
    regexp_replace(subject, '^(?:[^ :]+(?:, [^ :]+)*(?: ?\([^)]*\))?!?: +)+', '');

-- The type that an opening gitmoji stands for.
create macro rules.emoji_type(subject) as case
    when ascii(subject) < 128 and not starts_with(subject, ':') then null
    when regexp_matches(subject, '^(🐛|🚑|🩹|:(bug|ambulance|adhesive_bandage):)') then 'fix'
    when regexp_matches(subject, '^(✨|:sparkles:)') then 'feat'
    when regexp_matches(subject, '^(📝|💡|✏|:(memo|pencil2?|bulb):)') then 'docs'
    when regexp_matches(subject, '^(♻|🚚|⚰|:(recycle|truck|coffin):)') then 'refactor'
    when regexp_matches(subject, '^(⚡|:zap:)') then 'perf'
    when regexp_matches(subject, '^(✅|🧪|:(white_check_mark|test_tube):)') then 'test'
    when regexp_matches(subject, '^(🚨|:rotating_light:)') then 'style'
    when regexp_matches(subject, '^(👷|💚|:(construction_worker|green_heart):)') then 'ci'
    when regexp_matches(subject, '^(⬆|⬇|📌|:(arrow_up|arrow_down|pushpin):)') then 'deps'
    when regexp_matches(subject, '^(🔖|:bookmark:)') then 'release'
    when regexp_matches(subject, '^(⏪|:rewind:)') then 'revert'
end;

-- The update of a dependency quotes that project's release notes, and a bot's has no other words.
create macro rules.without_quoted_notes(text, body, is_by_a_bot) as case
    when not regexp_matches(text, '\bdeps\b|\b(bump|update|upgrade)[sd]?\b') then body
    when is_by_a_bot then ''
    else regexp_replace(body, '(?ism)(<details|<blockquote|^\W*(release notes|changelog)\W*$|^\W*sourced from).*', '')
end;

-- The author says that it breaks what users rely on.
create macro rules.declares_breaking(subject, text, body, is_by_a_bot) as
    regexp_matches(text, '^[\w./+-]+(\([^)]*\))?!:|^breaking( changes?)?( ?\([^)]*\))?:')
    or regexp_matches(subject, '^(💥|:boom:)|[\[(]breaking([- ]changes?)?[\])]')
    or (contains(body, 'BREAKING') or contains(body, 'reaking')) and regexp_matches(
        rules.without_quoted_notes(text, body, is_by_a_bot),
        '(?m)^[ *]*(BREAKING[- ]CHANGES?\b|(?i:breaking([- ]changes?)?):)|\[breaking-change\]'
    ) and not regexp_matches(body, '(?i)breaking([- ]changes?)?\W+(none|no|n/a)\s*(\n|$)');
