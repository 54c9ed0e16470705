-- The commits on HEAD with their times, and whether each changes code. That is NULL if it changes nothing but plans
-- and the files that lie among them.
create view staging.working_commits as
with plan_folders as (select distinct rules.top_folder(path) from derived.entities),

products as (
    select path, role in ('source', 'test') as is_code
    from derived.paths
    where is_code or rules.top_folder(path) not in (from plan_folders)
)

select hash, rank, author_time, merged_by, subject, has_code
from derived.commits
join derived.landings using (hash)
join raw.commits using (hash)
left join (select hash, bool_or(is_code) as has_code from raw.file_changes join products using (path) group by hash)
    using (hash);

-- All that ties a commit on HEAD to an entity.
create view staging.entity_ties as
with edits as materialized (from staging.entity_edits),

commits as materialized (from staging.working_commits),

lives as materialized (
    select
        entity_key, entity_id, entity_type, title, place != '' as is_record, first_rank, is_begun,
        rules.is_umbrella(entity_type) as is_umbrella,
        finish.rank as finish_rank, finish.author_time as finish_time, finish.merged_by as finish_branch
    from staging.entity_spans('edits')
    join staging.entities using (entity_key)
    left join commits as finish on finish.hash = finished_by
),

naming as materialized (from staging.entity_mentions semi join commits using (hash)),

on_branch as (
    select entity_key, commits.hash
    from naming
    join commits on merged_by = naming.hash
    where is_in_subject or closes
    qualify count(*) over (partition by entity_key, merged_by) <= rules.longest_named_branch()
),

unnamed as (
    select entity_key, first_rank, finish_rank, rules.telling_words(coalesce(title, entity_id)) as words
    from lives
    anti join (from naming semi join (from commits where has_code) using (hash) where is_in_subject or closes)
        using (entity_key)
    where finish_rank is not null and not is_umbrella
),

subjects as (select hash, rank, rules.telling_words(subject) as words from commits where has_code),

-- For what is finished and named by no code, the commit of its lifetime whose subject is most like its title.
-- A record may be committed a day after the work, or before it.
alike as (
    select entity_key, arg_min(hash, (-resemblance, rank, hash)) as hash
    from (
        select entity_key, hash, rank, rules.resemblance(count(*), title.size, subject.size) as resemblance
        from (select * exclude (words), unnest(words) as word, len(words) as size from unnamed) as title
        join (select * exclude (words), unnest(words) as word, len(words) as size from subjects) as subject using (word)
        where rank between first_rank - 86400e6 and finish_rank + 86400e6
        group by entity_key, hash, rank, title.size, subject.size
    )
    where resemblance is not null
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
        naming.hash is not null as names,
        coalesce(closes, false) as closes,
        coalesce(is_in_subject, false) as is_in_subject,
        coalesce(has_line, false) as has_line,
        on_branch.hash is not null as is_on_branch,
        alike.hash is not null as is_alike
    from edits
    full join naming using (entity_key, hash)
    full join on_branch using (entity_key, hash)
    full join alike using (entity_key, hash)
)

select
    ties.*,
    entity_id,
    entity_type,
    is_record,
    is_begun,
    has_code,
    ticks or new_state is not null as advances,
    count(*) filter (advances) over (partition by hash) as advanced_count,
    not is_in_subject and bool_or(is_in_subject and not is_umbrella) over (partition by hash)
        as is_about_another,
    -- The rest of the branch that finishes an entity is in time too, and so is what was only rebased since.
    (rank > finish_rank and author_time > finish_time and (merged_by = finish_branch) is not true) is true as is_late,
    (abs(author_time - finish_time) < 3 * 86400) is true as is_near_finish
from ties
join commits using (hash)
join lives using (entity_key);
