-- What the rules know about some commits. `commits` is the name of a table of hashes.
create macro staging.evidence(commits) as table
with written as materialized (
    select hash, subject, body, len(parents) > 1 as is_merge
    from raw.commits semi join query_table(commits) using (hash)
),

-- Editing a little of other people's code patches it, unless the subject or a manifest shows that it is an update.
vendor_patches as (
    select hash
    from raw.file_changes
    semi join query_table(commits) using (hash)
    join derived.paths using (path)
    join derived.messages using (hash)
    where role in ('vendored', 'dependency')
    group by hash, title
    having bool_and(role = 'vendored' and change = 'modified')
        and sum(additions + deletions) <= 200
        and not rules.says(lower(title), rules.vendor_update())
),

shapes as (
    select
        hash,
        rules.natures()[min(list_position(rules.natures(), nature))] as nature,
        count(*) filter (is_code) as code_files,
        sum(lines) filter (is_code) as code_lines,
        sum(lines) filter (is_code and change != 'added') as edited_lines,
        sum(additions - deletions - coalesce(test_lines, 0)) filter (is_code) as code_growth,
        bool_or(is_code and adds_guard) as adds_guard,
        bool_or(adds_test) as adds_test,
        bool_or(announces_fix) as announces_fix,
        bool_or(is_code and adds_api) as adds_api,
        bool_or(role = 'test' and additions > 0 or role = 'source' and (adds_test or test_lines > 0)) as changes_test,
        bool_or(role in ('dependency', 'vendored')) as changes_dependency,
        bool_and(is_version_file) filter (is_code) as changes_only_version,
        string_agg(path || ' ' || added_notes, chr(10) order by path) as notes
    from (
        select *, nature = 'code' as is_code, additions + deletions - coalesce(test_lines, 0) as lines
        from (
            select * replace (
                case when is_vendored_code and hash in (from vendor_patches) then 'code' else nature end as nature
            )
            from staging.change_natures
            semi join query_table(commits) using (hash)
        )
    )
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

wording as (
    select
        hash, type, scope, action, body, is_merge,
        rules.is_from_private_fork(written.subject) as is_from_private_fork,
        lower(case when is_merge then written.subject else title end) as subject,
        regexp_replace(lower(title), rules.false_friends(), '', 'g') as words,
        rules.says(action, rules.feature()) as opens_like_a_feature
    from written
    join derived.messages using (hash)
)

-- A cue that several rules ask for is sought here, once, because each use of a pattern takes a millisecond to plan.
select
    *,
    rules.quote(words, rules.claim()) as claim,
    rules.says(words, rules.behaviour()) as names_behaviour,
    type is not null and type in ('feat', 'feature')
        or opens_like_a_feature and not rules.says(action, rules.seeming_feature()) as announces_feature,
    type = 'release' or scope = 'release' or rules.says(action, rules.release()) as announces_release,
    rules.says(action, rules.refactoring()) as announces_refactoring,
    rules.says(action, rules.upkeep()) as announces_upkeep,
    announces_upkeep and rules.says(action, rules.bump()) and changes_dependency as is_bump,
    rules.advisories(subject) as advisories_in_subject,
    case when rules.says(body, rules.advisory_id()) then rules.without_asides(body) else '' end as advisory_text,
    rules.advisories(advisory_text) as advisories_in_body,
    rules.advisories(case when changes_only_version then '' else coalesce(notes, '') end) as advisories_in_notes,
    hash in (from editing_merges) as merge_edits_code,
    hash not in (from staging.unknown_changes) as has_changes
from wording
left join shapes using (hash)
left join keywords using (hash);

-- Each commit's ruling, if a rule is clear, and what there is to weigh, if the ruling leaves anything open.
create macro staging.rulings_among(commits) as table
select
    hash,
    ruling,
    list_sort(list_distinct(c.advisories_in_subject || c.advisories_in_body || c.advisories_in_notes)) as advisories,
    rules.is_about_security(c) as is_about_security,
    case when ruling is null then rules.ruling_otherwise(c) end as otherwise,
    case
        when ruling.confidence is null then list_distinct(rules.signs_in_message(c) || rules.signs_in_changes(c))
    end as signs,
    case when ruling.confidence is null then rules.subject_words(c) end as words
from (select hash, evidence as c, rules.ruling_on(evidence) as ruling from staging.evidence(commits) as evidence);
