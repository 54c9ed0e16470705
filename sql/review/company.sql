-- name: pairs
-- How each other file of the base went with each of the change's, in the focused commits of people.
with changes as materialized (
    select distinct hash, file_key, base_path, ancestors.rank, age_days
    from query_table($past_changes)
    semi join (from query_table($past_changes) semi join query_table($touched) using (file_key)) using (hash)
    join query_table($ancestors) as ancestors using (hash)
    where is_focused and not is_routine
),

own as materialized (
    select
        hash, touched.path as partner, role,
        row_number() over (partition by touched.path order by rank desc, hash) - 1 as later_count,
        rules.freshness(age_days, later_count) as weight,
        count(*) over (partition by hash) / count(distinct touched.path) over () as likeness
    from changes
    join query_table($touched) as touched using (file_key)
    qualify later_count < 60
),

others as materialized (
    select hash, base_path as path
    from changes
    semi join own using (hash)
    anti join query_table($touched) using (file_key)
    where base_path is not null and base_path not in (select path from query_table($touched))
),

-- A commit that changed more of the change's files is more like it.
alike as materialized (select hash, max(weight) * any_value(likeness) ^ 2 as weight from own group by hash),

jointly as (
    select path, sum(weight) / (1 + (select sum(weight) from alike)) as joint_strength
    from others join alike using (hash)
    group by path
),

totals as (
    select partner, sum(weight) as total, count(*) filter (later_count < 20) as last_count from own group by partner
)

select
    path, partner, role as partner_role, count(*) filter (later_count < 20) as together_count, last_count,
    sum(own.weight / (1 + total)) as strength, joint_strength
from own
join others using (hash)
join totals using (partner)
join jointly using (path)
group by all

-- name: candidates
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
-- Those that the change edits, and those whose history or name ties them to its code.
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
        -- Once among many changes is chance.
        (together_count > 1 or together_count = 1 and last_count <= 4) is true as is_habit,
        coalesce(strength, 0) as strength,
        coalesce(joint_strength, 0) as joint_strength,
        len(list_intersect(tests.stem, code.stem)) / greatest(len(list_distinct(tests.stem || code.stem)), 1)
            as likeness,
        len(list_intersect(tests.words, code.words)) / greatest(len(list_distinct(tests.words || code.words)), 1)
            as nearness
    from tests
    cross join code
    left join query_table($pairs) using (path, partner)
    where is_habit or likeness > 0 or nearness >= 0.5
),

best as (
    select *, strength + 0.5 * likeness + 0.3 * nearness as own_score
    from scored
    anti join query_table($touched) using (path)
    qualify row_number() over (partition by path order by own_score desc, partner) = 1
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
            case when is_habit and (together_count > 1 or likeness < 1)
                then format('changed with {} in {} of its last {} changes', partner, together_count, last_count)
                else 'it is named like ' || partner end,
            false,
            own_score + 0.5 * joint_strength + 0.03 * ln(1 + activity) as score
        from best
        order by score desc, path
        limit 12
    )
)
order by is_changed desc, score desc, path
