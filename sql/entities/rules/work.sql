-- The weights and thresholds by which the view entity_commits decides which commits built an entity.

-- Whether entities of this type are carried out through smaller entities. A subject that names the spec SPEC-3 may well
-- be about the task WORK-12 too.
create macro rules.is_umbrella(entity_type) as
    lower(entity_type) in ('decision', 'epic', 'initiative', 'milestone', 'prd', 'proposal', 'rfc', 'spec');

-- A commit or a branch that advances more entities than this is usually just tidying the plans.
create macro rules.most_advanced_at_once() as 3;

-- The weight of each kind of evidence that a commit built an entity. A commit needs at least the weight of a similar
-- title, so one hint alone is not enough.
create macro rules.weight_of_an_id() as 6;
create macro rules.weight_of_the_title() as 5;
create macro rules.weight_of_progress() as 4;
create macro rules.weight_of_a_similar_title() as 3;
create macro rules.weight_of_a_hint() as 2;

-- Caps the total weight of a commit. A commit that changes no code, or that comes after the entity was done, always
-- weighs a little less than one that advances the entity.
create macro rules.capped_weight(weight, is_code_in_time) as least(
    weight, case when is_code_in_time then rules.weight_of_an_id() else rules.weight_of_progress() - 0.5 end
);

-- The code of a task is often committed a little after its status changes. Commits this close count as related.
create macro rules.seconds_of_grace() as 3 * 86400;

-- One day, in ranks, which count microseconds. Work may be committed this long before or after an entity's lifetime.
create macro rules.ranks_of_grace() as 86400000000;

-- A branch with more commits than this has outlived the task that it was named for, so its name is no evidence.
create macro rules.longest_named_branch() as 15;

-- The stems (first five letters) of the words in a title or a subject, without stop words. "Add the Parquet exporter"
-- gives parqu and expor.
create macro rules.word_stems(text) as list_distinct([
    left(word, 5)
    for word in regexp_extract_all(lower(text), '[a-z\x{c0}-\x{1fff}][a-z\d\x{c0}-\x{1fff}]{2,}')
    if word not in (
        'add', 'and', 'build', 'change', 'feat', 'fix', 'for', 'from', 'implement', 'into', 'not', 'the', 'update',
        'use', 'when', 'with'
    )
]);

-- How similar a title and a subject are, from the number of stems that each has and that they share. The result is NULL
-- if they share fewer than two stems, or fewer than half of their average number.
create macro rules.similarity(shared_count, title_count, subject_count) as
    case when shared_count >= greatest(2, (title_count + subject_count) / 4)
        then shared_count / (title_count + subject_count) end;
