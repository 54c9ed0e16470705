-- What the view entity_commits weighs its signs with.

create macro rules.top_folder(path) as regexp_extract(path, '^(?:docs?/)?[^/]+');

-- What is carried out through other entities. A subject that names SPEC-3 may well be about WORK-12 too.
create macro rules.is_umbrella(entity_type) as
    lower(entity_type) in ('decision', 'epic', 'initiative', 'milestone', 'prd', 'proposal', 'rfc', 'spec');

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
