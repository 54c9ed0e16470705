-- The commits on HEAD with their times, and whether each changes code. That is NULL if it changes nothing but plans
-- and the files that lie among them. Those fill the outermost folder around an entity that holds no source code.
create view staging.working_commits as
with others as (
    select distinct unnest(staging.folders_around(path)) as folder from derived.paths where role = 'source'
    union
    select unnest(['doc', 'docs'])
),

plan_places as (
    select arg_min(folder, len(folder)) as place
    from (
        select path, unnest(staging.folders_around(path) || [path]) as folder
        from (select distinct path from derived.entity_steps)
    )
    anti join others using (folder)
    group by path
),

among_plans as (
    select path
    from (select path, unnest(staging.folders_around(path) || [path]) as place from derived.paths)
    semi join plan_places using (place)
),

products as (
    select path, role in ('source', 'test') as is_code
    from derived.paths
    where is_code or path not in (from among_plans)
)

select hash, rank, author_time, merged_by, bare_title as subject, opens_as_a_revert, has_code
from derived.commits
join derived.messages using (hash)
join derived.landings using (hash)
join raw.commits using (hash)
left join (select hash, bool_or(is_code) as has_code from raw.file_changes join products using (path) group by hash)
    using (hash);

-- A tracker may renumber its records, and give an id to another task. So a version of a record whose title is unlike
-- the last stands for the entity that has that title now, if any does.
create view staging.record_titles as
with titled as materialized (
    select entity_key, rank, title, arg_max(title, (rank, hash)) over (partition by entity_key) as last_title
    from (select entity_key, hash, path, place from derived.entity_steps where place != '')
    join raw.entity_versions using (hash, path, place)
    join derived.commits using (hash)
),

compared as (
    select *, rules.telling_words(title) as words, rules.telling_words(last_title) as last_words
    from (select distinct title, last_title from titled where title != last_title)
),

unlike as (
    select title, last_title
    from compared
    where rules.resemblance(len(list_intersect(words, last_words)), len(words), len(last_words)) is null
),

holders as (
    select title, arg_max(entity_key, (is_at_head, entity_key)) as holder
    from staging.entities
    where place != ''
    group by title
),

meant as materialized (
    select entity_key, rank, min(case when unlike.title is null then entity_key else holder end) as meant_key
    from titled
    left join unlike using (title, last_title)
    left join holders using (title)
    group by entity_key, rank
)

-- A record may be committed a day after the work. What its id stood for before that is unknown.
from meant
union all
select entity_key, unnest([0, min(rank) - 86400000000]), unnest([null, arg_min_null(meant_key, rank)])
from meant
group by entity_key;

-- Some ties, each moved to the entity that its id stood for at the time. `titles` names a table like the view above.
create macro staging.as_meant(ties, titles) as table
select distinct on (entity_key, hash) *
from (
    select tie.* replace (case when title.rank is null then tie.entity_key else meant_key end as entity_key)
    from query_table(ties) as tie
    join derived.commits as tied using (hash)
    asof left join query_table(titles) as title on title.entity_key = tie.entity_key and tied.rank >= title.rank
) as moved
where entity_key is not null
order by entity_key, hash, moved desc;

-- All that ties a commit on HEAD to an entity.
create view staging.entity_ties as
with titles as materialized (from staging.record_titles),

own_edits as (from staging.entity_edits),

own_mentions as (from staging.entity_mentions),

edits as materialized (from staging.as_meant('own_edits', 'titles')),

landed as materialized (
    select * exclude (subject), rules.telling_words(subject) as subject_words
    from staging.working_commits
    where exists (from derived.entities)
),

lives as materialized (
    select
        entity_key, entity_id, entity_type, place != '' as is_record, first_rank, is_begun,
        rules.telling_words(coalesce(title, entity_id)) as title_words,
        rules.is_umbrella(entity_type) as is_umbrella,
        finish.rank as finish_rank, finish.author_time as finish_time, finish.merged_by as finish_branch
    from staging.entity_spans('edits')
    join staging.entities using (entity_key)
    left join landed as finish on finish.hash = finished_by
),

naming as materialized (from staging.as_meant('own_mentions', 'titles') semi join landed using (hash)),

-- The short branches, each with the entities that its merge names or that it finishes.
branch_ties as (
    select entity_key, merged_by, bool_or(is_named) as is_named
    from (
        select entity_key, hash as merged_by, true as is_named from naming where is_in_subject or closes
        union all
        select entity_key, finish_branch, false
        from lives
        qualify count(*) over (partition by finish_branch) <= rules.most_advanced_at_once()
    )
    group by entity_key, merged_by
),

on_branch as (
    select entity_key, hash, is_named
    from branch_ties
    join landed using (merged_by)
    qualify count(*) over (partition by entity_key, merged_by) <= rules.longest_named_branch()
),

unnamed as (
    select entity_key, first_rank, finish_rank, title_words as words
    from lives
    anti join (from naming semi join (from landed where has_code) using (hash) where is_in_subject or closes)
        using (entity_key)
    where finish_rank is not null and not is_umbrella
),

subjects as (
    select hash, rank, subject_words as words
    from landed
    where has_code and not opens_as_a_revert
),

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
        coalesce(on_branch.is_named, false) as is_on_named_branch,
        on_branch.hash is not null as is_on_its_branch,
        alike.hash is not null as is_most_alike
    from edits
    full join naming using (entity_key, hash)
    full join on_branch using (entity_key, hash)
    full join alike using (entity_key, hash)
),

described as materialized (
    select
        * exclude (title_words, subject_words),
        closes or is_in_subject or has_line as is_claimed,
        ticks or new_state is not null as advances,
        len(list_intersect(title_words, subject_words)) as shared_count,
        -- A title may have just one telling word, and the subject an id besides.
        shared_count = len(title_words) and len(subject_words) - is_in_subject::integer <= shared_count
            and shared_count > 0 as is_the_title,
        is_the_title or rules.resemblance(shared_count, len(title_words), len(subject_words)) is not null as has_title
    from ties
    join landed using (hash)
    join lives using (entity_key)
),

-- What each commit says that it works on, itself or through its merge.
topics as materialized (
    select hash, entity_key as topic_key, entity_id as topic_id, is_umbrella as is_broad, is_claimed as is_own_topic
    from described
    where is_claimed or is_on_named_branch
),

-- Any entity that a link may mean will do here, and entity_links takes long to choose among them.
parts as (
    select distinct entity_key, whole_key
    from (
        select entity_key, unnest(links, recursive := true)
        from derived.entities
        join raw.entity_versions using (hash, path, place)
    )
    join (select entity_key, written as target, unnest(readings) as name from derived.link_targets)
        using (entity_key, target)
    join (select entity_key as whole_key, name from derived.entity_names) using (name)
    where relation in ('part_of', 'implements')
),

-- The other topics of a commit are the wholes that an entity is part of, or else its rivals.
compared as (
    select
        hash,
        described.entity_key,
        bool_or(whole_key is not null and not is_broad or starts_with(entity_id, topic_id || '.')) as is_parent_named,
        bool_or(whole_key is not null) or is_parent_named as is_whole_named,
        bool_or(not is_broad and (is_own_topic or not is_on_named_branch)) as has_rival
    from described
    join topics using (hash)
    left join parts on parts.entity_key = described.entity_key and whole_key = topic_key
    where topic_key != described.entity_key
    group by hash, described.entity_key
)

select
    described.*,
    count(*) filter (advances) over (partition by hash) as advanced_count,
    count(*) filter (edits) over (partition by hash) > edits::integer as edits_others,
    bool_or(is_in_subject and has_title) over (
        partition by described.entity_key,
            case when is_on_named_branch and not is_in_subject then merged_by else hash end
    ) as has_id_and_title,
    (author_time - max(author_time) filter (has_code and (is_claimed or is_the_title)) over (
        partition by described.entity_key order by rank, hash rows between unbounded preceding and 1 preceding
    ) < rules.seconds_of_grace()) is true as follows_sure_work,
    coalesce(is_whole_named, false) as is_whole_named,
    coalesce(has_rival and not is_parent_named and not is_claimed, false) as is_about_another,
    -- It only sets this one's status, and has the title of another or ticks another's boxes.
    advances and not (ticks or has_title) and bool_or(ticks or advances and has_title) over (partition by hash)
        as advances_another,
    -- The rest of the branch that finishes an entity is in time too, and so is what was only rebased since.
    (rank > finish_rank and author_time > finish_time and (merged_by = finish_branch) is not true) is true as is_late,
    (abs(author_time - finish_time) < rules.seconds_of_grace()) is true as is_near_finish
from described
left join compared using (hash, entity_key);
