-- The evidence that ties a commit on HEAD to an entity, with one row for each such pair. The view entity_commits weighs
-- it. For the task T-7, "Export the ledger as Parquet":
--
--   Commit                                            Evidence here                 Relation in entity_commits
--   "Plan the export", which adds the task            creates, has_code is NULL     planned
--   "T-7: write the columns"                          is_in_subject                 built
--   "Address the review", merged by "T-7: Export"     is_on_named_branch            built
--   "T-9: rework the index", which sets T-7 to done   advances, is_about_another    planned
--   "Fix a crash, as in T-7", a month later           is_in_subject, is_late        mentions
--
-- A commit "advances" an entity if it ticks one of its boxes, or makes it active or done. The entity is "claimed" if
-- the message closes it, or names it in the subject or at the start of a line.
create view staging.commit_evidence as
with id_meanings as materialized (from staging.record_id_meanings),

own_edits as (from staging.entity_edits),

own_mentions as (from staging.entity_mentions),

edits as materialized (from staging.follow_renumbering('own_edits', 'id_meanings')),

candidates as materialized (
    select * exclude (subject), rules.word_stems(subject) as subject_words
    from staging.candidate_commits
    where exists (from derived.entities)
),

lifetimes as materialized (
    select
        entity_key, entity_id, entity_type, place != '' as is_record, first_rank, is_begun,
        rules.word_stems(coalesce(title, entity_id)) as title_words,
        rules.is_umbrella(entity_type) as is_umbrella,
        finish.rank as finish_rank, finish.author_time as finish_time, finish.merged_by as finish_branch
    from staging.entity_lifetimes('edits')
    join staging.entities using (entity_key)
    left join candidates as finish on finish.hash = finished_by
),

mentions as materialized (
    from staging.follow_renumbering('own_mentions', 'id_meanings') semi join candidates using (hash)
),

-- Each branch, identified by its merge, with the entities that the merge names or that the branch finishes.
branch_ties as (
    select entity_key, merged_by, bool_or(is_named) as is_named
    from (
        select entity_key, hash as merged_by, true as is_named from mentions where is_in_subject or closes
        union all
        select entity_key, finish_branch, false
        from lifetimes
        qualify count(*) over (partition by finish_branch) <= rules.most_advanced_at_once()
    )
    group by entity_key, merged_by
),

-- The commits of those branches, unless the branch is too long.
on_branch as (
    select entity_key, hash, is_named
    from branch_ties
    join candidates using (merged_by)
    qualify count(*) over (partition by entity_key, merged_by) <= rules.longest_named_branch()
),

-- The finished entities that no commit with code closes or names in its subject.
unnamed as (
    select entity_key, first_rank, finish_rank, title_words as words
    from lifetimes
    anti join (from mentions semi join (from candidates where has_code) using (hash) where is_in_subject or closes)
        using (entity_key)
    where finish_rank is not null and not is_umbrella
),

subjects as (
    select hash, rank, subject_words as words
    from candidates
    where has_code and not opens_as_a_revert
),

-- For each of those, the commit in its lifetime whose subject is most similar to its title.
most_similar as (
    select entity_key, arg_min(hash, (-similarity, rank, hash)) as hash
    from (
        select entity_key, hash, rank, rules.similarity(count(*), title.size, subject.size) as similarity
        from (select * exclude (words), unnest(words) as word, len(words) as size from unnamed) as title
        join (select * exclude (words), unnest(words) as word, len(words) as size from subjects) as subject using (word)
        where rank between first_rank - rules.ranks_of_grace() and finish_rank + rules.ranks_of_grace()
        group by entity_key, hash, rank, title.size, subject.size
    )
    where similarity is not null
    group by entity_key
),

ties as (
    select
        entity_key,
        hash,
        edits.hash is not null as edits,
        coalesce(creates, false) as creates,
        coalesce(ticks, false) as ticks,
        case when state in ('active', 'done') and state is distinct from earlier_state then state end as new_state,
        mentions.hash is not null as is_mentioned,
        coalesce(closes, false) as closes,
        coalesce(is_in_subject, false) as is_in_subject,
        coalesce(has_line, false) as has_line,
        coalesce(on_branch.is_named, false) as is_on_named_branch,
        on_branch.hash is not null as is_on_finishing_branch,
        most_similar.hash is not null as is_most_similar
    from edits
    full join mentions using (entity_key, hash)
    full join on_branch using (entity_key, hash)
    full join most_similar using (entity_key, hash)
),

tie_details as materialized (
    select
        * exclude (title_words, subject_words),
        closes or is_in_subject or has_line as is_claimed,
        ticks or new_state is not null as advances,
        len(list_intersect(title_words, subject_words)) as shared_count,
        -- Whether the subject has exactly the stems of the title, plus perhaps the id. Unlike rules.similarity, this
        -- also works for a title with a single stem.
        shared_count = len(title_words) and len(subject_words) - is_in_subject::integer <= shared_count
            and shared_count > 0 as has_same_title,
        has_same_title or rules.similarity(shared_count, len(title_words), len(subject_words)) is not null
            as has_similar_title
    from ties
    join candidates using (hash)
    join lifetimes using (entity_key)
),

-- The topics of each commit: the entities that it says it works on, in its own message or in that of its merge.
topics as materialized (
    select
        hash, entity_key as topic_key, entity_id as topic_id, is_umbrella as is_umbrella_topic,
        is_claimed as is_own_topic
    from tie_details
    where is_claimed or is_on_named_branch
),

-- The parents of each entity. Any entity that a link may mean is good enough here, which is much faster than resolving
-- the link as entity_links does.
parents as (
    select distinct entity_key, parent_key
    from (
        select entity_key, unnest(links, recursive := true)
        from derived.entities
        join raw.entity_versions using (hash, path, place)
    )
    join (select entity_key, written as target, unnest(readings) as name from derived.link_targets)
        using (entity_key, target)
    join (select entity_key as parent_key, name from derived.entity_names) using (name)
    where relation in ('part_of', 'implements')
),

-- Compares each entity with the commit's other topics. Such a topic is either a parent of the entity, which supports
-- the tie, or a rival that the commit more likely works on. An umbrella such as an epic is never a rival.
other_topics as (
    select
        hash,
        tie_details.entity_key,
        bool_or(parent_key is not null and not is_umbrella_topic or starts_with(entity_id, topic_id || '.'))
            as is_parent_task_named,
        bool_or(parent_key is not null) or is_parent_task_named as is_any_parent_named,
        bool_or(not is_umbrella_topic and (is_own_topic or not is_on_named_branch)) as has_rival
    from tie_details
    join topics using (hash)
    left join parents on parents.entity_key = tie_details.entity_key and parent_key = topic_key
    where topic_key != tie_details.entity_key
    group by hash, tie_details.entity_key
)

select
    tie_details.*,
    count(*) filter (advances) over (partition by hash) as advanced_count,
    count(*) filter (edits) over (partition by hash) > edits::integer as edits_others,
    bool_or(is_in_subject and has_similar_title) over (
        partition by tie_details.entity_key,
            case when is_on_named_branch and not is_in_subject then merged_by else hash end
    ) as has_id_and_title,
    (author_time - max(author_time) filter (has_code and (is_claimed or has_same_title)) over (
        partition by tie_details.entity_key order by rank, hash rows between unbounded preceding and 1 preceding
    ) < rules.seconds_of_grace()) is true as follows_claimed_work,
    coalesce(is_any_parent_named, false) as is_any_parent_named,
    coalesce(has_rival and not is_parent_task_named and not is_claimed, false) as is_about_another,
    -- The commit only sets this entity's status, while it ticks the boxes of another, or advances another and has its
    -- title.
    advances and not (ticks or has_similar_title)
        and bool_or(ticks or advances and has_similar_title) over (partition by hash) as advances_another,
    -- Whether the commit comes after the entity was finished. The rest of the branch that finished it is not late, and
    -- neither is a commit that was written before the finish and rebased after it.
    (rank > finish_rank and author_time > finish_time and (merged_by = finish_branch) is not true) is true as is_late,
    (abs(author_time - finish_time) < rules.seconds_of_grace()) is true as is_near_finish
from tie_details
left join other_topics using (hash, entity_key);
