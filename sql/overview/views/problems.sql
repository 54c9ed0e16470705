-- problems: One row per thing that could not be read, on all refs.
-- grain: hash, path, kind
-- path: The file concerned. NULL if it is the whole commit.
-- kind: shallow_boundary, missing_object, unreadable_entity, no_entity (a file that entities.include names holds no
--     entity), invalid_date, rename_limit (too many files were added and deleted to detect renames among them),
--     unparsed_source (a file is too large or is not text, so its functions are unknown), large_patch (diff_lines has
--     no rows for the file), long_line (a line has no text in diff_lines) or invalid_revision (a file of revisions for
--     blame to ignore is missing, or has a line that is not a full hash).
-- detail: The cause, in words.
create view problems as
with found as (
    -- Several layers may have missed the same blob.
    select hash, path, kind, arg_min(detail, layer) as detail
    from raw.problems
    left join derived.paths using (path)
    where kind not in ('unreadable_entity', 'no_entity')
    group by all
    having kind != 'unparsed_source' or rules.has_own_functions(any_value(role))

    union all

    select hash, path, kind, min(detail) from staging.entity_problems group by all

    union all

    select hash, null, 'invalid_date', 'the author or committer date is no possible time'
    from raw.commits
    where author_time is null or commit_time is null

    union all

    select head, coalesce(path, '.git-blame-ignore-revs'), 'invalid_revision', coalesce(
        'no full hash, so it has no effect: ' || min(revision), 'blame.ignoreRevsFile names it, and it is not there'
    )
    from derived.ignored_revisions
    cross join (select hash as head from raw.refs where full_name = 'HEAD')
    where (regexp_full_match(revision, '[0-9a-f]*') and length(revision) = length(head)) is not true
    group by head, path
)

from found semi join derived.commits using (hash);
