-- What a commit is. Start at rules.verdict, at the end: the first rule that applies decides.
-- `c` is a row of staging.evidence. A fix's confidence is about its rule's precision on labelled commits.

create macro rules.judged(category, confidence, reason) as
    {'category': category, 'confidence': confidence::double, 'reason': reason};
create macro rules.opening(word) as 'subject starts with "' || word || '"';

-- A commit takes the first of these natures that any of its files has.
create macro rules.natures() as [
    'code', 'settings', 'moved', 'layout', 'test', 'ci', 'dependency', 'vendored', 'comments', 'doc', 'example',
    'generated', 'tooling'
];

create macro rules.is_release(c) as c.type = 'release' or c.scope = 'release' or rules.says(c.action, rules.release());

-- Small enough to be one repair, and in code that was there.
create macro rules.is_small_repair(c) as c.code_lines <= 30 and c.code_files <= 3 and not c.adds_code_file;

-- The names of branches do not count as words of the subject.
create macro rules.verdict_on_merge(c) as case
    when c.merge_edits_code
        and not rules.says(c.subject, '\b(conflicts?|mismerge)\b')
        and rules.says(
            regexp_replace(c.subject, '''[^'']*''|\S+/\S+|\bbranch [^\s'']+', '', 'g'),
            rules.fix_word() || '|' || rules.failure_word()
        )
        then rules.judged('fix', 0.6, 'a merge that edits code itself, and its subject speaks of a fix')
    else rules.judged('merge', 0.95, 'a merge')
end;

-- No implementation changes, so the words do not matter.
create macro rules.verdict_without_code(c) as case
    when rules.is_release(c) then rules.judged('release', 0.95, 'a release that changes no code')
    when c.nature = 'moved' then rules.judged('refactor', 0.95, 'renames or moves files, and changes no code')
    when c.nature = 'layout' then rules.judged('format', 0.95, 'changes the layout of code, and no more')
    when c.nature = 'test' then rules.judged('test', 0.95, 'touches tests and no implementation')
    when c.nature = 'ci' then rules.judged('ci', 0.95, 'touches CI and no implementation')
    when c.nature in ('dependency', 'vendored')
        then rules.judged('dependencies', 0.95, 'touches dependencies and no implementation')
    when c.nature = 'comments' then rules.judged('docs', 0.95, 'changes comments and no code')
    when c.nature = 'doc' then rules.judged('docs', 0.95, 'touches docs and no implementation')
    when c.nature = 'example' then rules.judged('docs', 0.9, 'touches examples and no implementation')
    when c.nature is null then rules.judged('other', 0.95, 'changes no file')
    else rules.judged('other', 0.9, 'only touches generated files or the settings of tools')
end;

-- The author has said what kind of change it is. NULL if not.
create macro rules.verdict_on_declaration(c) as case
    when c.type in ('fix', 'bugfix', 'hotfix') then rules.judged(
        'fix',
        case when rules.says(c.action, '\b(typos?|spelling|clippy|lint)\b') then 0.4 else 0.9 end,
        rules.opening(c.type || ':')
    )
    when c.type in ('docs', 'doc') then rules.judged('docs', 0.9, rules.opening(c.type || ':'))
    when c.type in ('test', 'tests') then rules.judged('test', 0.9, rules.opening(c.type || ':'))
    when c.type = 'style' then rules.judged('format', 0.9, rules.opening('style:'))
    when c.type = 'ci' then rules.judged('ci', 0.9, rules.opening('ci:'))
    when c.type = 'deps' or c.scope in ('deps', 'deps-dev') then rules.judged('dependencies', 0.9, 'subject names deps')
    when rules.is_release(c) and not rules.says(c.action, '^(fix|correct|repair)')
        then rules.judged('release', 0.9, 'subject announces a release')
end;

create macro rules.verdict_on_feature(c) as case
    when rules.says(c.words, rules.fix_inside()) and not rules.says(c.words, rules.fix_of_prose())
        then rules.judged('fix', 0.5, 'a feature with a fix inside: ' || rules.quote(c.words, rules.fix_inside()))
    when rules.blames_commit(c.body) then rules.judged('fix', 0.8, 'a Fixes: trailer blames a commit')
    else rules.judged('feature', 0.9, rules.opening(coalesce(c.type || ':', split_part(c.action, ' ', 1))))
end;

-- A changed test shows that a fix of "formatting" or "a warning" is about what the program does.
create macro rules.verdict_on_fix_word(c) as case
    when rules.says(c.words, rules.fix_of_prose()) and not rules.says(c.words, rules.behaviour())
        then rules.judged('docs', 0.9, 'mends prose: ' || rules.quote(c.words, rules.prose()))
    when rules.says(c.words, rules.fix_of_style()) and not rules.says(c.words, rules.behaviour())
        and (c.changes_test is not true or rules.says(c.words, 'lint|clippy|warnings|fmt|style'))
        then rules.judged('format', 0.8, 'mends style: ' || rules.quote(c.words, rules.style()))
    when rules.says(c.words, rules.fix_word()) then rules.judged(
        'fix',
        case
            when c.nature = 'settings' then 0.5
            when rules.says(c.words, rules.prose()) or rules.says(c.action, rules.refactoring()) then 0.5
            else 0.9
        end,
        'subject says ' || rules.quote(c.words, rules.fix_word())
    )
    when rules.says(c.words, rules.failure_word())
        then rules.judged('fix', 0.85, 'subject says ' || rules.quote(c.words, rules.failure_word()))
    else rules.judged('fix', 0.7, 'subject says ' || rules.quote(c.words, rules.correction_word()))
end;

create macro rules.verdict_on_weak_cues(c) as case
    when rules.blames_commit(c.body) then rules.judged('fix', 0.85, 'a Fixes: trailer blames a commit')
    when c.type in ('refactor', 'perf') then rules.judged('refactor', 0.85, rules.opening(c.type || ':'))
    when c.type in ('chore', 'build') then rules.judged('other', 0.85, rules.opening(c.type || ':'))
    when rules.says(c.words, '^(comments?|javadocs?)\b|\btypos?\b')
        then rules.judged('docs', 0.9, 'subject says ' || rules.quote(c.words, rules.prose()))
    when rules.says(c.words, rules.symptom())
        then rules.judged('fix', 0.65, 'subject names a symptom: ' || rules.quote(c.words, rules.symptom()))
    when rules.says(c.body, rules.settles_issue()) and rules.says(c.body, rules.bug_in_body())
        then rules.judged(
            'fix', 0.7, 'closes an issue, and the body says ' || lower(rules.quote(c.body, rules.bug_in_body()))
        )
    when rules.says(c.action, rules.refactoring())
        then rules.judged('refactor', 0.85, rules.opening(split_part(c.action, ' ', 1)))
    when c.nature = 'settings' then rules.judged('other', 0.85, 'changes no source file, and has no sign of a fix')
    when rules.says(c.action, rules.patch_verb()) then rules.judged('fix', 0.4, 'subject uses "patch" as a verb')
    when c.adds_api then rules.judged('other', 0.85, 'adds a public name, and has no sign of a fix in its subject')
    when rules.says(c.words, rules.guard())
        then rules.judged('fix', 0.5, 'subject has guard wording: ' || rules.quote(c.words, rules.guard()))
    when rules.says(c.action, '^updat') and rules.is_small_repair(c) and c.changes_test
        then rules.judged('fix', 0.3, 'a small update of existing code, with a test')
    when rules.says(c.action, rules.upkeep())
        then rules.judged('other', 0.85, rules.opening(split_part(c.action, ' ', 1)))
    when rules.says(c.body, rules.fix_in_body()) then case
        when rules.says(c.body, rules.fixes_issue())
            then rules.judged('fix', 0.7, 'closes an issue: ' || rules.quote(c.body, rules.fixes_issue()))
        else rules.judged('fix', 0.6, 'body says ' || lower(rules.quote(c.body, rules.fix_in_body())))
    end
    when rules.is_small_repair(c) is not true then rules.judged('other', 0.85, 'no sign of a fix')
    when c.changes_test then rules.judged('fix', 0.5, 'a small change to existing code, with a test')
    when rules.says(c.subject, rules.closes_issue()) or rules.says(c.body, rules.closes_issue()) then rules.judged(
        'fix',
        0.5, 'a small change that closes an issue: ' || rules.quote(c.subject || ' ' || c.body, rules.closes_issue())
    )
    else rules.judged('other', 0.8, 'no sign of a fix')
end;

-- Where git cannot tell the changes, as at the boundary of a shallow clone, the words alone decide.
create macro rules.verdict(c) as case
    when c.is_merge then rules.verdict_on_merge(c)
    when c.type = 'revert' or rules.is_revert(c.action) or rules.declares_revert(c.body)
        then rules.judged('revert', 0.95, 'a revert')
    when c.has_changes and coalesce(c.nature, '') not in ('code', 'settings') then rules.verdict_without_code(c)
    else coalesce(rules.verdict_on_declaration(c), case
        when c.keyword is not null
            then rules.judged('fix', 0.8, 'subject says "' || c.keyword || '", a keyword of the settings')
        when c.type in ('feat', 'feature')
            or rules.says(c.action, rules.feature())
                and not rules.says(c.action, rules.adds_safeguard() || '|' || rules.complaint())
            then rules.verdict_on_feature(c)
        when rules.says(c.words, rules.fix_word() || '|' || rules.failure_word() || '|' || rules.correction_word())
            then rules.verdict_on_fix_word(c)
        else rules.verdict_on_weak_cues(c)
    end)
end;
