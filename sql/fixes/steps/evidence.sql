-- What the rules know about some commits. `commits` is the name of a table of hashes.
-- A cue that several rules ask for is sought here, once, because each use of a pattern takes a millisecond to plan.
create macro staging.evidence(commits) as table
with written as materialized (
    select
        hash, subject, body, len(parents) > 1 as is_merge, rules.year_of(commit_time) as year,
        rules.issue_phrases(subject, body) as issue_phrases
    from raw.commits semi join query_table(commits) using (hash)
),

habitual as (
    select hash, list(phrase order by length(phrase) desc, phrase) as phrases
    from (
        select distinct hash, year, unnest(rules.phrases(issue_phrases, body)) as phrase
        from written
        semi join derived.habits using (year)
    ) as said
    semi join derived.habits on habits.year = said.year and form = rules.form_of(phrase)
    group by hash
),

editing_merges as (
    select hash
    from raw.merge_changes
    join derived.paths using (path)
    where role = 'source' and additions + deletions > 0
),

-- A keyword must be a whole word, except in scripts that put no spaces between words.
keywords as (
    select hash, min(keyword) as keyword
    from written
    join derived.fix_keywords on contains(lower(subject), lower(keyword))
    where regexp_matches(keyword, '[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]')
        or contains(rules.spaced(subject), rules.spaced(keyword))
    group by hash
),

-- The words that are the commit's own: no habit, and no name in code.
wording as (
    select
        hash, type, scope, body, is_merge,
        lower(case when is_merge then written.subject else title end) as subject,
        rules.is_from_private_fork(written.subject) as is_from_private_fork,
        type = 'release' or scope = 'release' or rules.says(action, rules.release()) as announces_release,
        regexp_replace(action, rules.name_in_code(), '_', 'g') as action,
        rules.says(regexp_replace(action, rules.name_in_code(), '_'), rules.feature()) as opens_like_a_feature,
        regexp_replace(
            lower(rules.without(title, phrases)), rules.false_friends() || '|' || rules.name_in_code(), '_', 'g'
        ) as words,
        regexp_replace(rules.without(body, phrases), rules.unticked_line(), '', 'g') as own_body,
        [phrase for phrase in issue_phrases if not list_contains(coalesce(phrases, []), phrase)] as own_issue_phrases,
        case when rules.says(body, rules.advisory_id()) then rules.without_asides(body) else '' end as advisory_text
    from written
    join derived.messages using (hash)
    left join habitual using (hash)
),

cues as (
    select
        * replace (announces_fix or rules.says(coalesce(notes, ''), rules.fix_note()) as announces_fix),
        rules.quote(words, rules.claim()) as claim,
        rules.quote(action, rules.formatter()) as formatter,
        rules.says(words, rules.behaviour()) as names_behaviour,
        type is not null and type in ('feat', 'feature')
            or opens_like_a_feature and not rules.says(action, rules.seeming_feature()) as announces_feature,
        rules.says(action, rules.refactoring()) as announces_refactoring,
        rules.says(action, rules.upkeep()) as announces_upkeep,
        rules.says(action, rules.dependency_update()) as announces_update,
        rules.listed_types(own_body) as listed_types,
        [phrase for phrase in own_issue_phrases if lower(phrase[:3]) = 'fix'][1] as fixed_issue,
        [phrase for phrase in own_issue_phrases if lower(phrase[:5]) in ('close', 'resol')][1] as closed_issue,
        [phrase for phrase in own_issue_phrases if lower(phrase[:3]) = 'bug' or ' ' not in phrase][1] as ticket,
        -- The changelog of an import, or of a commit that only sets the version, tells what others have fixed.
        changes_only_version
            or code_lines <= 2 * code_files and rules.says(subject, rules.named_version())
            or code_files > 0 and edited_lines is null as retells_fixes,
        [
            rules.advisories(text)
            for text in [subject, advisory_text, case when retells_fixes then '' else coalesce(notes, '') end]
        ] as advisories_by_place
    from wording
    left join staging.shapes(commits) using (hash)
)

select
    *,
    -- The crash in "add a crash reporter" is what the feature is about.
    case
        when announces_feature and not rules.says(words, rules.fix_inside()) then []
        else list_distinct(rules.plain_signs(cues))
    end as plain_signs,
    advisories_by_place[1][1] as advisory_in_subject,
    advisories_by_place[2][1] as advisory_in_body,
    advisories_by_place[3][1] as advisory_in_notes,
    list_sort(list_distinct(flatten(advisories_by_place))) as advisories,
    hash in (from editing_merges) as merge_edits_code,
    hash not in (from staging.unknown_changes) as has_changes
from cues
left join keywords using (hash);

-- Each commit's ruling, if a rule is clear, and what there is to weigh, if the ruling leaves anything open.
create macro staging.rulings_among(commits) as table
with packed as (select hash, evidence as c from staging.evidence(commits) as evidence),

ruled as (select *, rules.ruling_on(c) as ruling from packed),

heard as (
    select *, case when ruling.confidence is null then list_distinct(rules.words_for(c)) end as words_for from ruled
)

select
    hash,
    ruling,
    c.advisories,
    not c.is_merge and coalesce(c.nature in ('code', 'settings'), false) as changes_implementation,
    rules.is_about_security(c) as is_about_security,
    case when ruling is null then rules.ruling_otherwise(c) end as otherwise,
    case when len(words_for) = 0 and ruling is null then rules.most_chance_without_words() else 1 end as most_chance,
    case when ruling.confidence is null then words_for || list_distinct(rules.words_against(c)) end as wording,
    case when ruling.confidence is null then list_distinct(rules.circumstances(c, len(words_for) > 0)) end
        as circumstances,
    case when ruling.confidence is null then rules.subject_words(c) end as words
from heard;
