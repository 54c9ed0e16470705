-- name: pairs
-- How often each file outside the change has changed together with each file in it, its partner. Routine commits, and
-- those that change very many files, are left out.
with changes as materialized (
    select distinct hash, file_key, base_path, ancestors.rank, age_days
    from query_table($past_changes)
    semi join (from query_table($past_changes) semi join query_table($touched) using (file_key)) using (hash)
    join query_table($ancestors) as ancestors using (hash)
    where is_focused and not is_routine
),

partner_changes as materialized (
    select
        hash, touched.path as partner, role,
        row_number() over (partition by touched.path order by rank desc, hash) - 1 as later_count,
        rules.freshness(age_days, later_count) as weight,
        count(*) over (partition by hash) / count(distinct touched.path) over () as share_of_files
    from changes
    join query_table($touched) as touched using (file_key)
    qualify later_count < rules.commits_searched_for_companions()
),

others as materialized (
    select hash, base_path as path
    from changes
    semi join partner_changes using (hash)
    anti join query_table($touched) using (file_key)
    where base_path is not null and base_path not in (select path from query_table($touched))
),

-- A commit counts for more, the more of the change's files it touched.
commit_weights as materialized (
    select hash, max(weight) * any_value(share_of_files) ^ 2 as weight from partner_changes group by hash
),

joint_strengths as (
    select path, sum(weight) / (1 + (select sum(weight) from commit_weights)) as joint_strength
    from others join commit_weights using (hash)
    group by path
),

totals as (
    select
        partner, sum(weight) as total,
        count(*) filter (later_count < rules.commits_counted_for_companions()) as last_count
    from partner_changes
    group by partner
)

select
    path, partner, role as partner_role,
    count(*) filter (later_count < rules.commits_counted_for_companions()) as together_count, last_count,
    sum(partner_changes.weight / (1 + total)) as strength, joint_strength
from partner_changes
join others using (hash)
join totals using (partner)
join joint_strengths using (path)
group by all

-- name: candidates
-- The strongest candidates for a forgotten file, each with its best partner. The columns are `CompanionCandidate`'s.
select
    path, role, partner, together_count, last_count, strength, joint_strength,
    exists (from query_table($touched) where role = 'test')
from query_table($pairs)
join derived.paths using (path)
where role != 'vendored' and together_count >= 2
qualify row_number() over (partition by path order by strength desc, partner) = 1
order by strength + joint_strength desc, path
limit 8

-- name: tests
-- The tests that the change edits, and the tests that are tied to its code by history or by name.
with tests as materialized (
    select base_path as path, sum(0.5 ^ (age_days / 180)) as activity,
        rules.naming_words(rules.bare_name(base_path)) as stem, rules.naming_words(base_path) as words
    from query_table($past_changes)
    join query_table($ancestors) using (hash)
    semi join derived.paths on paths.path = base_path and role = 'test'
    where base_path in (select path from derived.path_kinds where is_code)
    group by base_path
),

code as materialized (
    select path as partner, rules.naming_words(rules.bare_name(path)) as stem, rules.naming_words(path) as words
    from query_table($touched)
    where role = 'source'
    order by path
    limit 30
),

scored as (
    select
        path, partner, together_count, last_count, activity,
        -- Changing together once in many commits is coincidence.
        (together_count > 1 or together_count = 1 and last_count <= 4) is true as changes_together,
        coalesce(strength, 0) as strength,
        coalesce(joint_strength, 0) as joint_strength,
        len(list_intersect(tests.stem, code.stem)) / greatest(len(list_distinct(tests.stem || code.stem)), 1)
            as name_similarity,
        len(list_intersect(tests.words, code.words)) / greatest(len(list_distinct(tests.words || code.words)), 1)
            as path_similarity
    from tests
    cross join code
    left join query_table($pairs) using (path, partner)
    where changes_together or name_similarity > 0 or path_similarity >= 0.5
),

best as (
    select *, strength + 0.5 * name_similarity + 0.3 * path_similarity as pair_score
    from scored
    anti join query_table($touched) using (path)
    qualify row_number() over (partition by path order by pair_score desc, partner) = 1
)

select path, reason, is_changed
from (
    select path, 'the change edits it' as reason, true as is_changed, 0 as score
    from query_table($touched)
    where role = 'test' and change != 'deleted' and is_code

    union all

    (
        select
            path,
            case when changes_together and (together_count > 1 or name_similarity < 1)
                then format('changed with {} in {} of its last {} changes', partner, together_count, last_count)
                else 'it is named like ' || partner end,
            false,
            pair_score + 0.5 * joint_strength + 0.03 * ln(1 + activity) as score
        from best
        order by score desc, path
        limit 12
    )
)
order by is_changed desc, score desc, path
