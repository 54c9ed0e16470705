-- What the changes of some commits amount to. `commits` is the name of a table of hashes.
create macro staging.shapes(commits) as table
with changes as materialized (from staging.change_natures semi join query_table(commits) using (hash)),

-- Editing a little of other people's code patches it, unless the subject or a manifest shows that it is an update.
-- A test of the project's own vouches for a larger patch.
vendor_patches as (
    select hash
    from changes
    join derived.messages using (hash)
    where role in ('vendored', 'dependency', 'test')
    group by hash, title
    having bool_and(role = 'vendored' and change = 'modified') filter (role != 'test')
        and sum(additions + deletions) filter (role != 'test') <= case when bool_or(role = 'test') then 600 else 200 end
        and not rules.says(lower(title), rules.vendor_update())
),

measured as (
    select
        *,
        nature = 'code' or is_vendored_code and hash in (from vendor_patches) as is_code,
        additions + deletions - coalesce(test_lines, 0) as lines
    from changes
)

select
    hash,
    rules.natures()[min(list_position(rules.natures(), case when is_code then 'code' else nature end))] as nature,
    count(*) filter (is_code) as code_files,
    count(*) filter (measured.nature = 'layout') as layout_files,
    sum(lines) filter (is_code) as code_lines,
    sum(lines) filter (is_code and change != 'added') as edited_lines,
    sum(additions - deletions - coalesce(test_lines, 0)) filter (is_code) as code_growth,
    bool_or(is_code and adds_guard) as adds_guard,
    bool_or(is_code and adds_api) as adds_api,
    bool_or(adds_test) as adds_test,
    bool_or(role = 'test' and additions > 0 or role = 'source' and (adds_test or test_lines > 0)) as changes_test,
    bool_or(change in ('renamed', 'deleted')) as moves_file,
    bool_or(role = 'doc' and announces_fix is null) as changes_docs,
    bool_or(role in ('dependency', 'vendored') and not is_code) as changes_dependency,
    bool_or(measured.nature = 'settings') as changes_settings,
    bool_or(is_code and regexp_matches(path, '(?i)(^|/)security[./]')) as changes_security_module,
    bool_and(is_version_file) filter (is_code) as changes_only_version,
    bool_or(announces_fix) as announces_fix,
    -- An entry that is a file of its own may have its kind, or an advisory, in its name.
    string_agg(path || chr(10) || added_notes, chr(10) order by path) as notes
from measured
group by hash;
