-- The rows of the view fixes for any commits. `listed` is the name of a table like staging.fix_keys.
create macro staging.as_fixes(listed) as table
with totals as (
    select
        hash,
        list_sort(coalesce(list(path) filter (is_implementation), [])) as files,
        list_sort(coalesce(list(path) filter (role = 'test'), [])) as test_files,
        list_sort(coalesce(list(path) filter (role = 'doc'), [])) as doc_files,
        bool_and(hunk_count is not null) filter (is_implementation) as is_complete,
        sum(hunk_count) filter (is_implementation)::bigint as hunk_count,
        sum(additions) filter (is_implementation)::bigint as additions,
        sum(deletions) filter (is_implementation)::bigint as deletions,
        bool_or(adds_test) as adds_test
    from staging.files_of_commits(listed)
    group by hash
)

select
    hash,
    parents[1] as parent_hash,
    date,
    subject,
    author,
    author_email,
    files,
    test_files,
    doc_files,
    case when is_complete then hunk_count end as hunk_count,
    case when is_complete then additions end as additions,
    case when is_complete then deletions end as deletions,
    adds_test,
    reason,
    confidence,
    nullif(fix_key, hash) as duplicate_of,
    hash in (select hash from derived.landings) as on_head,
    fix_key,
    is_security,
    advisories
from query_table(listed)
join staging.commits using (hash)
left join totals using (hash);

-- The commits that `gitledger fixes` lists: the fixes, and with `is_wide` (--all) every other commit that may mend a
-- bug. For those others, the confidence is the chance that they are a fix.
create macro staging.fix_candidates(is_wide) as table
with reverted as (
    select reverts.hash, arg_max(earlier_hash, (rank, earlier_hash)) as reverts
    from staging.reverts
    join derived.commits on commits.hash = earlier_hash
    where is_wide
    group by reverts.hash
)

select
    hash,
    category = 'fix' as is_fix,
    fix_chance,
    reverts,
    fix_chance as confidence,
    case
        when is_fix then reason
        when reverts is not null then 'reverts ' || left(reverts, 7)
        when is_small_and_tested then 'a small change to code with a test'
        else 'may be a fix, though judged ' || category
    end as reason,
    coalesce(fix_key, first_copy) as fix_key,
    is_security,
    advisories
from staging.verdicts_with_copies
left join reverted using (hash)
left join (select hash, is_small_and_tested from derived.verdicts where is_wide) using (hash)
where is_fix or is_wide and hash not in (select hash from staging.corrections) and (
    fix_chance >= '{python: fixes.judging.verdict.LEAST_CHANCE_IN_A_WIDE_NET}'::double
    or is_small_and_tested or reverts is not null
);
