create macro rules.has_a_bots_name(name, email) as
    regexp_matches(lower(name),
        '\[bot\]|[-_ ](ro)?bot$|^(ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions?|bors$|semantic-release'
        || '|imgbot|snyk-|pre-commit-ci|(hosted )?weblate)')
    or regexp_matches(lower(email), '\[bot\]|(^|[-_.+])bot@|^actions?@github\.com$');

-- It is no human, but writes code as one does. A first name alone does not tell.
create macro rules.is_coding_agent(name, email) as
    regexp_full_match(lower(name),
        '(github )?copilot|cursor ?agent|claude( (code|opus|sonnet|haiku).*|\[bot\])|(openai )?codex')
    or regexp_matches(lower(email),
        '^(noreply@anthropic\.com|cursoragent@cursor\.com|codex@openai\.com|noreply@aider\.chat)$|(^|\+)copilot@');

create macro rules.is_bot(name, email) as rules.has_a_bots_name(name, email) or rules.is_coding_agent(name, email);

-- Its commits are routine, and say nothing about the code.
create macro rules.is_routine_bot(name, email) as rules.is_bot(name, email) and not rules.is_coding_agent(name, email);
