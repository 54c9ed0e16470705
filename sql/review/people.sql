-- name: active
-- The people who committed in the year before the base, except bots and the change's authors. `weight` counts their
-- commits to the change's files, and halves with each year of a commit's age.
with authors as materialized (
    select unnest($authors::struct(name varchar, email varchar)[], recursive := true)
),

authoring_persons as (
    select person
    from derived.people
    join derived.persons using (name, email)
    where lower(written_email) in (select lower(email) from authors where email != '')
        or written_name in (select name from authors)
),

work as (
    select person, count(distinct hash) as commit_count, sum(0.5 ^ (age_days / 365)) as weight
    from query_table($past_changes)
    semi join query_table($touched) using (file_key)
    join query_table($ancestors) using (hash)
    group by person
)

select person, max(date) as last_date, any_value(commit_count) as commit_count, any_value(weight) as weight
from query_table($ancestors)
anti join authoring_persons using (person)
anti join (from derived.persons where is_bot) using (person)
left join work using (person)
where person is not null
group by person
having min(age_days) <= 365

-- name: reviewers
with total as (
    select count(distinct hash) from query_table($past_changes) semi join query_table($touched) using (file_key)
)

select person, format('made {} of the {} commits to these files', commit_count, (from total)) as reason, last_date
from query_table($active)
where commit_count > 0
order by weight desc, person
limit 3

-- name: reviewers_by_lines
with written as materialized (
    select person, sum(line_count) as line_count
    from (select unnest($numbers::integer[]) as number, unnest($counts::integer[]) as line_count)
    left join derived.replayed_commits using (number)
    left join query_table($ancestors) using (hash)
    group by person
)

select person, format('wrote {} of the {} lines that this touches', line_count, (select sum(line_count) from written))
    as reason, last_date
from query_table($active)
join written using (person)
order by line_count desc, weight desc, person
limit 3
