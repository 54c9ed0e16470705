-- Each file change with its `nature`. That is 'code' or 'settings' if it changes the product's implementation.
-- Otherwise it says why it does not: 'moved', 'layout', 'comments', 'tooling', or a role such as 'test' or 'doc'.
create view staging.change_natures as
select
    changes.*,
    changes.rowid as row_id,
    role,
    case
        when is_submodule then 'dependency'
        when role not in ('source', 'config', 'other') then role
        when change = 'renamed' and old_blob = blob then 'moved'
        when edit = 'layout' or (edit = 'indentation' and not is_indented) then 'layout'
        when edit = 'comments' then 'comments'
        when test_lines >= additions + deletions and test_lines > 0 then 'test'
        when role = 'source' then 'code'
        when is_hidden then 'tooling'
        else 'settings'
    end as nature,
    role = 'vendored' and edit = 'code' and is_code as is_vendored_code,
    case role
        when 'test' then adds_test or additions > deletions
        when 'source' then adds_test or test_growth > 0
    end is true as adds_to_tests
from raw.file_changes as changes
join (from derived.paths join derived.path_kinds using (path)) using (path);

-- The commits that git could not compare with their parents.
create view staging.unknown_changes as
select distinct hash from raw.problems where layer = 'changes' and path is null and kind != 'rename_limit';
