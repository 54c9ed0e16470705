-- What a commit is. The clear rules come first, and the model in derived/verdicts.sql weighs what they leave open.
-- `c` is a row of staging.evidence.

-- A ruling with no confidence gets it from the model.
create macro rules.ruling(category, confidence, reason) as
    {'category': category, 'confidence': confidence::double, 'reason': reason};
create macro rules.rejected_as(category, reason) as rules.ruling(category, 0.95, reason);
create macro rules.declared_as(category, reason) as rules.ruling(category, 0.9, reason);
create macro rules.claimed(reason) as rules.ruling('fix', null, reason);
create macro rules.opening(word) as 'subject starts with "' || word || '"';

-- A commit takes the first of these natures that any of its files has.
create macro rules.natures() as [
    'code', 'settings', 'moved', 'layout', 'test', 'ci', 'dependency', 'vendored', 'comments', 'doc', 'example',
    'generated', 'tooling'
];

-- The names of branches do not count as words of the subject. No labelled commit is a merge, so 0.6 is an estimate.
create macro rules.ruling_on_merge(c) as case
    when c.merge_edits_code
        and not rules.says(c.subject, '\b(conflicts?|mismerge)\b')
        and rules.says(
            regexp_replace(c.subject, '''[^'']*''|\S+/\S+|\bbranch [^\s'']+', '', 'g'),
            rules.fix_word() || '|' || rules.failure_word()
        )
        then rules.ruling('fix', 0.6, 'a merge that edits code itself, and its subject speaks of a fix')
    else rules.rejected_as('merge', 'a merge')
end;

-- No implementation changes, so the words do not matter.
create macro rules.ruling_without_code(c) as case
    when c.announces_release then rules.rejected_as('release', 'a release that changes no code')
    when c.nature = 'moved' then rules.rejected_as('refactor', 'renames or moves files, and changes no code')
    -- What looks like layout may be inside a string, and then the author knows better.
    when c.nature = 'layout' and c.type = 'fix' and c.notes is not null
        then rules.ruling('fix', 0.6, 'subject starts with "fix:", and it has an entry in the changelog')
    when c.nature = 'layout' then rules.ruling('format', 0.8, 'changes the layout of code, and no more')
    when c.nature = 'test' then rules.rejected_as('test', 'touches tests and no implementation')
    when c.nature = 'ci' then rules.rejected_as('ci', 'touches CI and no implementation')
    when c.nature in ('dependency', 'vendored')
        then rules.rejected_as('dependencies', 'touches dependencies and no implementation')
    when c.nature = 'comments' then rules.ruling('docs', 0.9, 'changes comments and no code')
    when c.nature = 'doc' then rules.rejected_as('docs', 'touches docs and no implementation')
    when c.nature = 'example' then rules.ruling('docs', 0.9, 'touches examples and no implementation')
    when c.nature is null then rules.rejected_as('other', 'changes no file')
    else rules.ruling('other', 0.9, 'only touches generated files or the settings of tools')
end;

-- NULL unless the commit surely answers an advisory. One that the body only names is left to the other rules.
create macro rules.ruling_on_advisory(c) as case
    when c.is_from_private_fork then rules.ruling('fix', 0.95, 'merged from the private fork of an advisory')
    when c.announces_release or c.type in ('docs', 'doc', 'test', 'tests', 'ci', 'deps') then null
    when len(c.advisories) = 0 then null
    when c.changes_dependency and rules.says(c.action, rules.bump())
        or c.announces_update or c.scope in ('deps', 'deps-dev')
        then rules.declared_as('dependencies', 'updates a dependency, and quotes its advisory')
    when c.advisory_in_subject is not null then rules.ruling('fix', 0.95, 'subject names ' || c.advisory_in_subject)
    when rules.says(c.advisory_text, rules.addresses_advisory())
        then rules.ruling('fix', 0.95, 'answers ' || c.advisory_in_body)
    when c.advisory_in_notes is not null then rules.ruling('fix', 0.9, 'the changelog gains ' || c.advisory_in_notes)
    when c.type is null and not (c.announces_feature or c.announces_refactoring or c.claim is not null)
        then rules.ruling('fix', 0.8, 'body names ' || c.advisory_in_body)
end;

-- If such a commit is a fix, it is a security fix. A vulnerable dependency is another project's flaw.
create macro rules.is_about_security(c) as
    c.is_from_private_fork
    or len(c.advisories) > 0
    or (
        rules.says(concat(c.subject, chr(10), c.notes), rules.vulnerability())
        or rules.says(c.own_body, rules.admits_vulnerability())
        or rules.says(c.subject, rules.security_label()) and c.changes_security_module is not true
    ) and not (c.changes_dependency is true and rules.says(c.subject, '\b(dependenc\w+|deps|packages)\b'));

-- The author has said what kind of change it is. NULL if not.
create macro rules.ruling_on_declaration(c) as case
    when c.type in ('fix', 'bugfix', 'hotfix') then rules.ruling(
        'fix',
        case when rules.says(c.action, '\b(typos?|spelling|clippy|lint)\b') then 0.4 else 0.9 end,
        rules.opening(c.type || ':')
    )
    when c.type in ('docs', 'doc') then rules.declared_as('docs', rules.opening(c.type || ':'))
    when c.type in ('test', 'tests') then rules.declared_as('test', rules.opening(c.type || ':'))
    when c.type = 'style' then rules.declared_as('format', rules.opening('style:'))
    when c.type = 'ci' then rules.declared_as('ci', rules.opening('ci:'))
    when c.type = 'deps' or c.scope in ('deps', 'deps-dev') then rules.declared_as('dependencies', 'subject names deps')
    when c.announces_release and not rules.says(c.action, '^(fix|correct|repair)')
        then rules.declared_as('release', 'subject announces a release')
    when c.announces_update and c.claim is null then rules.declared_as('dependencies', 'subject updates a dependency')
    when c.keyword is not null
        then rules.ruling('fix', 0.8, 'subject says "' || c.keyword || '", a keyword of the settings')
    when rules.blames_commit(c.body) then rules.ruling('fix', 0.85, 'a Fixes: trailer blames a commit')
    when c.type is null and c.listed_types[1] = 'fix' and 'feat' not in c.listed_types and not c.announces_feature
        then rules.ruling('fix', 0.9, 'a squash whose first commit starts with "fix:"')
end;

-- A formatter also changes quotes, commas and the order of imports, so some of its files seem to change code.
create macro rules.ruling_on_formatter(c) as case
    when c.formatter is null or c.announces_feature then null
    when c.layout_files > c.code_files or rules.says(c.action, rules.formatter_run())
        then rules.declared_as('format', 'runs a formatter: ' || c.formatter)
end;

-- A changed test shows that a fix of "formatting" or "a warning" is about what the program does.
create macro rules.ruling_on_claim(c) as case
    when rules.says(c.words, rules.fix_of_prose()) and not c.names_behaviour
        then rules.declared_as('docs', 'mends prose: ' || rules.quote(c.words, rules.prose()))
    when rules.says(c.words, rules.fix_of_style()) and not c.names_behaviour
        and (c.changes_test is not true or rules.says(c.words, 'lint|clippy|warnings|fmt|style|mypy'))
        then rules.ruling('format', 0.75, 'mends style: ' || rules.quote(c.words, rules.style()))
    when not c.announces_feature then rules.claimed('subject says ' || c.claim)
    when rules.says(c.words, rules.fix_inside())
        then rules.claimed('a feature with a fix inside: ' || rules.quote(c.words, rules.fix_inside()))
end;

-- NULL if no rule is clear. Where git cannot tell the changes, as at a shallow boundary, the words alone decide.
create macro rules.ruling_on(c) as case
    when c.is_merge then rules.ruling_on_merge(c)
    when c.type = 'revert' or rules.is_revert(c.action) or rules.declares_revert(c.body)
        then rules.rejected_as('revert', 'a revert')
    when c.has_changes and coalesce(c.nature, '') not in ('code', 'settings') then rules.ruling_without_code(c)
    else coalesce(
        rules.ruling_on_advisory(c),
        rules.ruling_on_declaration(c),
        case when c.claim is not null then rules.ruling_on_claim(c) end,
        rules.ruling_on_formatter(c),
        case
            when c.type in ('feat', 'feature') then rules.declared_as('feature', rules.opening(c.type || ':'))
            when c.type in ('refactor', 'perf') then rules.declared_as('refactor', rules.opening(c.type || ':'))
            when c.type in ('chore', 'build') then rules.declared_as('other', rules.opening(c.type || ':'))
            when 'feat' in c.listed_types then rules.declared_as('feature', 'a squash that lists a "feat:"')
            when rules.says(c.action, rules.patch_verb()) then rules.claimed('subject uses "patch" as a verb')
            -- Such a commit may as well harden what was not yet broken. Too few are labelled, so 0.6 is an estimate.
            when starts_with(c.subject, 'security: ') and c.changes_security_module is not true
                then rules.ruling('fix', 0.6, rules.opening('security:'))
        end
    )
end;

-- What a commit is if the model finds it no fix.
create macro rules.ruling_otherwise(c) as case
    when c.opens_like_a_feature then rules.ruling('feature', null, rules.opening(split_part(c.action, ' ', 1)))
    when c.layout_files >= 9 * c.code_files and c.nature = 'code'
        then rules.ruling('format', null, 'changes only the layout of nearly all its files')
    when rules.says(c.words, '^(comments?|javadocs?)\b|\btypos?\b')
        then rules.ruling('docs', null, 'subject says ' || rules.quote(c.words, rules.prose()))
    when c.announces_refactoring then rules.ruling('refactor', null, rules.opening(split_part(c.action, ' ', 1)))
    when c.announces_upkeep then rules.ruling('other', null, rules.opening(split_part(c.action, ' ', 1)))
    else rules.ruling('other', null, 'no sign of a fix that is strong enough')
end;
