-- entity_commits: One row per entity and commit on HEAD that is tied to it.
-- grain: entity_key, hash
-- relation: built if the commit does its work; else planned if it changes the entity itself; else mentions.
-- reason: Why, in words.
create view entity_commits as
with ties as (
    select
        *,
        case new_state when 'done' then 'it marks it as done' when 'active' then 'it begins it'
            else 'it ticks its criteria' end as advance,
        advances and not is_about_another and advanced_count <= 3 as advances_few
    from staging.entity_ties
),

-- The best sign that a commit works on the entity, the strongest first. One that advances many entities and names none
-- mostly tidies the plans, and a file of records is committed with whatever has happened to them.
signs as (
    select *, unnest(case
        when closes then {'tier': 1, 'sign': 'its message closes it'}
        when is_in_subject then (1, 'its subject names it')
        when advances and (names or is_on_branch or is_alike) or advances_few and not is_record then (1, advance)
        when has_line then (1, 'a line of its message is about it')
        when is_on_branch and not is_about_another then (1, 'its branch is named for it')
        when advances and not is_record and advanced_count <= 20 then (2, advance || ', along with other work')
        when edits and not advances or is_about_another then null
        when names and is_near_finish then (2, 'its message names it, around the time when it was done')
        when is_alike then (3, 'probably: its subject resembles the title')
    end::struct(tier integer, sign varchar))
    from ties
),

weighed as (
    select *, case
        when not is_begun then null
        when has_code and not is_late then tier
        when has_code and is_near_finish and not edits and tier in (1, 3) then tier + 0.1
        -- Work need not be code.
        when not has_code and not is_late and tier = 1 and (advances or names and not edits) then 2.5
    end as standing
    from signs
),

-- A weaker sign counts only where there is no better one.
judged as (select *, (standing = min(standing) over (partition by entity_key)) is true as builds from weighed)

select
    entity_key,
    entity_id,
    entity_type,
    hash,
    case when builds then 'built' when edits then 'planned' else 'mentions' end as relation,
    case
        when builds then sign
        when creates then 'it creates the entity'
        when tier = 1 and has_code is not true then sign || ', but it changes no code'
        when tier = 1 and not is_begun then sign || ', but the entity was never begun'
        when tier = 1 then sign || ', but the work was over by then'
        when edits then 'it changes the entity'
        when names then 'its message names it in passing'
        else 'its branch is named for it, but its subject names another'
    end as reason
from judged
where builds or edits or names or is_on_branch;
