-- What a review weighs its evidence with.

-- Evidence fades: by half in two years, and by a tenth with each later change to the same file.
create macro rules.freshness(age_days, later_count) as 0.5 ^ (age_days / 730) * 0.9 ^ later_count;

create macro rules.is_fragile(recent_fix_count, recent_commit_count) as
    recent_fix_count >= 3 and recent_fix_count >= 0.3 * recent_commit_count;

-- The words of a path that may name what it is about.
create macro rules.naming_words(text) as list_distinct([
    regexp_replace(word, '(...)s$', '\1')
    for word in regexp_extract_all(lower(regexp_replace(text, '([a-z\d])([A-Z])', '\1 \2', 'g')), '[a-z]+')
    if word not in ('test', 'tests', 'spec', 'specs', 'src', 'lib', 'main', 'mod', 'index', 'init', 't', 'd')
]);

create macro rules.bare_name(path) as regexp_extract(path, '([^/.]*)[^/]*$', 1);

create macro rules.is_decision(entity_type) as lower(entity_type) in ('decision', 'adr', 'proposal', 'rfc');
