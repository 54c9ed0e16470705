-- What a change to a file amounts to: 'code', 'settings', or the reason why it is no implementation.
create view staging.change_natures as
select
    *,
    case
        when is_submodule then 'dependency'
        when role not in ('source', 'config', 'other') then role
        when change = 'renamed' and old_blob = blob then 'moved'
        when edit = 'layout' or (edit = 'indentation' and not is_indented_language) then 'layout'
        when edit = 'comments' then 'comments'
        when test_lines >= additions + deletions and test_lines > 0 then 'test'
        when role = 'source' then 'code'
        when is_dot_file then 'tooling'
        else 'settings'
    end as nature,
    role = 'vendored' and edit = 'code' and rules.is_code(lower(path)) as is_vendored_code,
    regexp_matches(path, '(?i)(^|/)(\w*version_*|__about__)\.\w+$') as is_version_file
from raw.file_changes
join (
    select
        *,
        rules.is_indented_language(path) as is_indented_language,
        regexp_matches(path, '(^|/)\.') as is_dot_file
    from derived.paths
) using (path);
