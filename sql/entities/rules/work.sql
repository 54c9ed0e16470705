-- What the view entity_commits weighs its signs with.

-- What is carried out through other entities. A subject that names SPEC-3 may well be about WORK-12 too.
create macro rules.is_umbrella(entity_type) as
    lower(entity_type) in ('decision', 'epic', 'initiative', 'milestone', 'prd', 'proposal', 'rfc', 'spec');

-- A commit or a branch that advances more is mostly tidying the plans.
create macro rules.most_advanced_at_once() as 3;

-- What each sign that a commit built an entity weighs. One hint alone is no evidence.
create macro rules.weight_of_an_id() as 6;
create macro rules.weight_of_the_title() as 5;
create macro rules.weight_of_progress() as 4;
create macro rules.weight_of_a_likeness() as 3;
create macro rules.weight_of_a_hint() as 2;

-- Work that is no code, or comes after the entity was done, weighs a little less than progress.
create macro rules.weight_at_most(weight, is_code_in_time) as least(
    weight, case when is_code_in_time then rules.weight_of_an_id() else rules.weight_of_progress() - 0.5 end
);

-- The code of a task is often committed a little after its status.
create macro rules.seconds_of_grace() as 3 * 86400;

-- A longer branch outlives the work that it was named for.
create macro rules.longest_named_branch() as 15;

-- The beginnings of the words that say what a title or a subject is about.
create macro rules.telling_words(text) as list_distinct([
    left(word, 5)
    for word in regexp_extract_all(lower(text), '[a-z\x{c0}-\x{1fff}][a-z\d\x{c0}-\x{1fff}]{2,}')
    if word not in (
        'add', 'and', 'build', 'change', 'feat', 'fix', 'for', 'from', 'implement', 'into', 'not', 'the', 'update',
        'use', 'when', 'with'
    )
]);

-- How alike a title and a subject are, by their telling words. NULL if they share fewer than half.
create macro rules.resemblance(shared_count, title_count, subject_count) as
    case when shared_count >= greatest(2, (title_count + subject_count) / 4)
        then shared_count / (title_count + subject_count) end;
