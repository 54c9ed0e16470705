-- entity_commits: One row per entity and commit on HEAD that is tied to it.
-- grain: entity_key, hash
-- relation: built if the commit does the entity's work, planned if it only edits the entity, and otherwise mentions.
-- reason: Why, in words.
create view entity_commits as
with evidence as (
    select
        *,
        -- A file of records is committed with all the status changes that have piled up in it, whatever the commit is
        -- about. So advancing a record is only a hint.
        advances and advanced_count <= rules.most_advanced_at_once() and not advances_another and not is_record
            as advances_few,
        -- One weight for each kind of evidence: the id, progress, the title, and three hints.
        [
            case when is_claimed or is_on_named_branch then rules.weight_of_an_id() else 0 end,
            case
                when advances_few or is_on_finishing_branch and not advances then rules.weight_of_progress()
                when ticks and not is_record then rules.weight_of_a_similar_title()
                when advances then rules.weight_of_a_hint()
                else 0
            end,
            case
                when is_most_similar and has_same_title then rules.weight_of_the_title()
                when is_most_similar or has_similar_title and (advances or is_mentioned and is_near_finish)
                    then rules.weight_of_a_similar_title()
                else 0
            end,
            -- Progress is stronger evidence if it closely follows a commit that names the entity, or if the commit
            -- ticks the entity's boxes and advances no other entity.
            case
                when advances_few and (follows_claimed_work or ticks and advanced_count = 1)
                    then rules.weight_of_a_hint()
                else 0
            end,
            case when is_mentioned and is_near_finish then rules.weight_of_a_hint() else 0 end,
            case when advances and is_any_parent_named then rules.weight_of_a_hint() else 0 end
        ] as weights,
        case new_state when 'done' then 'it marks it as done' when 'active' then 'it begins it'
            else 'it ticks its criteria' end as progress_wording,
        case
            when closes then 'its message closes it'
            when is_in_subject then 'its subject names it'
            when has_line then 'a line of its message is about it'
            when advances_few then progress_wording
            when is_on_named_branch then 'its branch is named for it'
            when advances then progress_wording || ', along with other work'
            when is_on_finishing_branch then 'its branch finishes it'
            else 'probably: its subject resembles the title'
        end as main_evidence,
        -- A commit with the id and the title is the work itself, whenever it lands.
        is_late and not has_id_and_title as counts_as_late,
        case
            when has_code is null or not (has_code or advances_few or is_claimed and not edits_others)
                then 'it changes no code'
            when not is_begun then 'the entity was never begun'
            when is_about_another and not (has_similar_title and advances) then 'its subject names another'
            when counts_as_late and (edits or not is_near_finish) then 'the work was over by then'
        end as objection
    from staging.commit_evidence
),

-- A commit built an entity if the sum of its evidence weighs at least as much as the strongest single piece of evidence
-- that any commit has for that entity. So a tick counts where no commit has the id, but beside a commit with the id it
-- needs further evidence. At equal weights, work before the finish wins. Later work never displaces it, even if that
-- has both the id and the title.
weighed as (
    select
        *,
        objection is null and list_sum(weights) >= rules.weight_of_a_similar_title() as is_possible,
        (rules.capped_weight(list_sum(weights), has_code and not counts_as_late), not counts_as_late) as weight,
        (rules.capped_weight(list_max(weights), has_code and not is_late), not is_late) as strongest_weight
    from evidence
),

judged as (
    select
        *,
        is_possible and weight >= max(strongest_weight) filter (is_possible) over (partition by entity_key) as builds
    from weighed
)

select
    entity_key,
    entity_id,
    entity_type,
    hash,
    case when builds then 'built' when edits then 'planned' else 'mentions' end as relation,
    case
        when builds then main_evidence
        when creates then 'it creates the entity'
        when is_claimed or is_on_named_branch or advances_few then main_evidence || ', but ' || coalesce(objection, case
            when not has_code then 'it changes no code'
            when counts_as_late then 'the work was over by then'
            else 'other commits have better signs'
        end)
        when edits then 'it changes the entity'
        else 'its message names it in passing'
    end as reason
from judged
where builds or edits or is_mentioned or is_on_named_branch;
