-- The signs that the model weighs. `c` is a row of staging.evidence, and weights.sql has each sign's weight.
-- A sign's name is worded to serve as the reason for a verdict. After a change here, fit the weights again.

create macro rules.sign_if(name, is_shown) as case when is_shown then name end;

-- The words that showed a sign follow its name after a colon.
create macro rules.cue(name, text, cue) as name || ': ' || rules.quote(text, cue);

create macro rules.signs_in_message(c) as [
    rules.cue('subject speaks of a fix', c.words, rules.fix_word()),
    rules.cue('subject names a failure', c.words, rules.failure_word()),
    rules.cue('subject names a grave symptom', c.words, rules.grave_symptom()),
    rules.cue('subject names a symptom', c.words, rules.symptom()),
    rules.cue('subject has guard wording', c.words, rules.guard()),
    rules.cue('subject names a condition', c.words, rules.condition()),
    rules.sign_if('subject starts with "fix"', starts_with(c.action, 'fix')),
    rules.sign_if('subject speaks of prose or style', rules.says(c.words, rules.prose() || '|' || rules.style())),
    rules.sign_if('subject speaks of the scaffolding', rules.says(c.words, rules.scaffolding())),
    rules.sign_if('subject announces a feature', c.announces_feature),
    rules.sign_if('subject announces a refactoring', c.announces_refactoring),
    rules.sign_if('subject announces upkeep', c.announces_upkeep),
    coalesce(
        rules.cue('answers an issue', c.subject, rules.ticket()),
        -- Where a new public name closes an issue, that was as likely a wish as a bug.
        case when c.adds_api is not true then rules.cue('answers an issue', c.body, rules.closes_issue()) end
    ),
    rules.cue('body speaks of a fix', c.body, rules.fix_in_body()),
    rules.cue('body names a bug', c.body, rules.bug_in_body())
];

create macro rules.signs_in_changes(c) as [
    rules.sign_if('a large change', c.code_lines > 200),
    rules.sign_if('changes several files of code', c.code_files > 2),
    rules.sign_if('edits existing code', c.edited_lines > 0),
    rules.sign_if('code shrinks', c.code_growth < 0),
    rules.sign_if('code grows by a few lines', c.edited_lines > 0 and c.code_growth between 2 and 20),
    rules.sign_if('adds a file of code', c.code_lines - coalesce(c.edited_lines, 0) > 10),
    rules.sign_if('adds a public name', c.adds_api),
    rules.sign_if('adds a check or a handler', c.adds_guard),
    rules.sign_if('changes a test', c.changes_test),
    rules.sign_if('adds a test', c.adds_test),
    rules.sign_if(
        'a small change to existing code, with a test', c.changes_test and c.code_lines <= 30 and c.edited_lines > 0
    ),
    rules.sign_if('changes no source file', c.nature = 'settings'),
    rules.sign_if('the changelog lists it as a fix', c.announces_fix)
];

create macro rules.subject_words(c) as regexp_extract_all(c.action, '[a-z]{3,}');

-- Cutting a word short joins most of its forms, and is far cheaper than a stemmer.
create macro rules.word_stem(word) as left(word, 5);

-- Missing a fix is as bad as listing a false one, and F1 is best where the line is drawn below one half.
create macro rules.least_chance() as 0.4;
