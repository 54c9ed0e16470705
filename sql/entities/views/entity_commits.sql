-- entity_commits: One row per entity and commit on HEAD that is tied to it.
-- grain: entity_key, hash
-- relation: built if the commit does its work; else planned if it changes the entity itself; else mentions.
-- reason: Why, in words.
create view entity_commits as
with signs as (
    select
        *,
        -- A file of records is committed with whatever has happened to them.
        advances and advanced_count <= rules.most_advanced_at_once() and not advances_another and not is_record
            as advances_few,
        [
            case when is_claimed or is_on_named_branch then rules.weight_of_an_id() else 0 end,
            case
                when advances_few or is_on_its_branch and not advances then rules.weight_of_progress()
                when ticks and not is_record then rules.weight_of_a_likeness()
                when advances then rules.weight_of_a_hint()
                else 0
            end,
            case
                when is_most_alike and is_the_title then rules.weight_of_the_title()
                when is_most_alike or has_title and (advances or names and is_near_finish)
                    then rules.weight_of_a_likeness()
                else 0
            end,
            case when advances_few and follows_sure_work then rules.weight_of_a_hint() else 0 end,
            case when names and is_near_finish then rules.weight_of_a_hint() else 0 end,
            case when advances and is_whole_named then rules.weight_of_a_hint() else 0 end
        ] as weights,
        case new_state when 'done' then 'it marks it as done' when 'active' then 'it begins it'
            else 'it ticks its criteria' end as advance,
        case
            when closes then 'its message closes it'
            when is_in_subject then 'its subject names it'
            when has_line then 'a line of its message is about it'
            when advances_few then advance
            when is_on_named_branch then 'its branch is named for it'
            when advances then advance || ', along with other work'
            when is_on_its_branch then 'its branch finishes it'
            else 'probably: its subject resembles the title'
        end as sign,
        -- A commit with the id and the title is the work itself, whenever it lands.
        is_late and not has_id_and_title as is_after,
        case
            when has_code is null or not (has_code or advances_few or is_claimed and not edits_others)
                then 'it changes no code'
            when not is_begun then 'the entity was never begun'
            when is_about_another and not (has_title and advances) then 'its subject names another'
            when is_after and (edits or not is_near_finish) then 'the work was over by then'
        end as objection
    from staging.entity_ties
),

-- A commit built an entity if its signs together weigh as much as the best one that any commit has. Between equals,
-- work in time comes first. Even with the id and the title, later work does not displace it.
weighed as (
    select
        *,
        objection is null and list_sum(weights) >= rules.weight_of_a_likeness() as is_possible,
        (rules.weight_at_most(list_sum(weights), has_code and not is_after), not is_after) as weight,
        (rules.weight_at_most(list_max(weights), has_code and not is_late), not is_late) as best_weight
    from signs
),

judged as (
    select *, is_possible and weight >= max(best_weight) filter (is_possible) over (partition by entity_key) as builds
    from weighed
)

select
    entity_key,
    entity_id,
    entity_type,
    hash,
    case when builds then 'built' when edits then 'planned' else 'mentions' end as relation,
    case
        when builds then sign
        when creates then 'it creates the entity'
        when is_claimed or is_on_named_branch or advances_few then sign || ', but ' || coalesce(objection, case
            when not has_code then 'it changes no code'
            when is_after then 'the work was over by then'
            else 'other commits have better signs'
        end)
        when edits then 'it changes the entity'
        else 'its message names it in passing'
    end as reason
from judged
where builds or edits or names or is_on_named_branch;
