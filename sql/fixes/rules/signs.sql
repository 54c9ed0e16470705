-- The signs that the model weighs. `c` is a row of staging.evidence, and weights.sql has each sign's weight.
-- A sign's name is worded to serve as the reason for a verdict. After a change here, fit the weights again.

create macro rules.sign_if(name, is_shown) as case when is_shown then name end;

-- The words that showed a sign follow its name after a colon.
create macro rules.shown_by(name, words) as name || ': "' || left(words, 60) || '"';
create macro rules.cue(name, text, cue) as name || ': ' || rules.quote(text, cue);

create macro rules.plain_signs(c) as [
    rules.cue('subject speaks of a fix', c.words, rules.fix_word()),
    rules.cue('subject names a failure', c.words, rules.failure_word()),
    rules.cue('subject speaks of a correction', c.words, rules.correction_word()),
    rules.cue('subject names a grave symptom', c.words, rules.grave_symptom())
];

create macro rules.hints(c) as [
    rules.cue('subject names a symptom', c.words, rules.symptom()),
    rules.cue('subject has guard wording', c.words, rules.guard()),
    rules.cue('subject opens with a careful verb', c.action, rules.careful_verb()),
    rules.cue(
        'body speaks of a fix', regexp_replace(c.own_body, rules.false_friends_in_body(), '', 'g'), rules.fix_in_body()
    ),
    rules.cue('body says that this is the fix', c.own_body, rules.fixes_it()),
    rules.cue('body speaks of an error', c.own_body, rules.error_in_body()),
    rules.cue('body names a symptom', c.own_body, rules.symptom_in_body()),
    rules.cue('body tells of a consequence', c.own_body, rules.consequence())
];

-- Beside a plain sign, a hint only says the same again.
create macro rules.words_for(c) as case when len(c.plain_signs) > 0 then c.plain_signs else rules.hints(c) end || [
    rules.sign_if('subject starts with "fix"', starts_with(c.action, 'fix')),
    rules.cue('subject names a condition', c.words, rules.condition()),
    rules.cue('subject names an edge case', c.words, rules.edge_case()),
    rules.cue('subject speaks of errors or checks', c.words, rules.error_handling()),
    rules.sign_if('the changelog lists it as a fix', c.announces_fix),
    rules.cue('body names a bug', c.own_body, rules.bug_in_body()),
    rules.cue('body credits a report', c.own_body, rules.report()),
    -- Where a feature or a new public name answers an issue, that was as likely a wish as a bug.
    case when c.adds_api is not true and not c.announces_feature then coalesce(
        rules.shown_by('says that it fixes an issue', c.fixed_issue),
        rules.shown_by('closes an issue', c.closed_issue)
    ) end
];

create macro rules.words_against(c) as [
    rules.sign_if('subject speaks of prose or style', rules.says(c.words, rules.prose() || '|' || rules.style())),
    rules.sign_if('subject speaks of tests', rules.says(c.words, rules.tests())),
    rules.sign_if('subject speaks of tidying', rules.says(c.words, rules.tidying())),
    rules.sign_if('subject speaks of a wish', rules.says(c.words, rules.wish())),
    rules.sign_if('subject is vague', rules.says(c.words, rules.vagueness())),
    rules.sign_if('subject mends the surroundings', rules.says(c.words, rules.fix_of_surroundings())),
    rules.sign_if('subject announces a feature', c.announces_feature),
    rules.sign_if('subject announces a refactoring', c.announces_refactoring),
    rules.sign_if('subject announces upkeep', c.announces_upkeep),
    rules.sign_if('body speaks of a wish', rules.says(c.own_body, rules.wish_in_body())),
    rules.sign_if('body announces an addition', rules.says(c.own_body, rules.addition_in_body())),
    rules.sign_if('body speaks of tidying', rules.says(c.own_body, rules.tidying_in_body()))
];

-- How much these say depends on how a project works, so the fit treats them apart. A test bears out the words for a
-- fix, and without any it is as likely that of a small feature.
create macro rules.circumstances(c, has_words_for) as [
    case when len(c.plain_signs) = 0 then rules.shown_by('names a ticket', c.ticket) end,
    rules.sign_if('subject is in the past tense', ends_with(split_part(c.action, ' ', 1), 'ed')),
    rules.sign_if('edits existing code', c.edited_lines > 0),
    rules.sign_if('a change of over 100 lines', c.code_lines > 100),
    rules.sign_if('a change of over 200 lines', c.code_lines > 200),
    rules.sign_if('changes several files of code', c.code_files > 2),
    rules.sign_if('code grows by a few lines', c.edited_lines > 0 and c.code_growth between 2 and 20),
    rules.sign_if('adds a file of code', c.code_lines - coalesce(c.edited_lines, 0) > 10),
    rules.sign_if('moves or deletes a file', c.moves_file),
    rules.sign_if('adds a public name', c.adds_api),
    rules.sign_if('adds a check or a handler', c.adds_guard),
    rules.sign_if('changes a test', has_words_for and c.changes_test),
    rules.sign_if('a small change with a new test', has_words_for and c.adds_test and c.code_lines <= 30),
    rules.sign_if('changes docs too', c.changes_docs),
    rules.sign_if('changes dependencies too', c.changes_dependency),
    rules.sign_if('changes settings too', c.nature = 'code' and c.changes_settings),
    rules.sign_if('changes no source file', c.nature = 'settings')
];

create macro rules.subject_words(c) as regexp_extract_all(c.action, '[a-z]{3,}');

-- Cutting a word short joins most of its forms, and is far cheaper than a stemmer.
create macro rules.word_stem(word) as left(word, 5);
