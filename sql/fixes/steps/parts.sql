-- The files that some commits change, including a merge's own edits. `commits` names a table of hashes.
--
-- A commit's implementation is the files whose code it changes, or if there are none, its settings files.
-- `implementation_of` in fixes/copy_signatures.py must agree with this, and a test compares the two. They differ in one
-- point: vendored code counts as code only here.
create macro staging.files_of_commits(commits) as table
with changes as (
    select
        hash, path, role, hunk_count, additions, deletions,
        case when is_vendored_code then 'code' else nature end as nature,
        adds_to_tests as adds_test
    from staging.change_natures
    semi join query_table(commits) using (hash)

    union all by name

    select *, replace(role, 'source', 'code') as nature, role = 'test' and additions > deletions as adds_test
    from (select * exclude (blob) from raw.merge_changes where additions + deletions > 0)
    semi join query_table(commits) using (hash)
    join derived.paths using (path)
)

select
    *,
    nature = case when bool_or(nature = 'code') over (partition by hash) then 'code' else 'settings' end
        as is_implementation
from changes;
