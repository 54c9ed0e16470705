-- The weights and thresholds of a review.

-- Evidence fades: by half in two years, and by a tenth with each later change to the same file.
create macro rules.freshness(age_days, later_count) as 0.5 ^ (age_days / 730) * 0.9 ^ later_count;

-- A file is fragile if it needed several fixes in the last year, and they are a large share of that year's commits.
create macro rules.is_fragile(recent_fix_count, recent_commit_count) as
    recent_fix_count >= 3 and recent_fix_count >= 0.3 * recent_commit_count;

-- The words of a path, in lower case and singular, without generic ones: src/ShoppingCarts gives shopping and cart.
create macro rules.naming_words(text) as list_distinct([
    regexp_replace(word, '(...)s$', '\1')
    for word in regexp_extract_all(lower(regexp_replace(text, '([a-z\d])([A-Z])', '\1 \2', 'g')), '[a-z]+')
    if word not in ('test', 'tests', 'spec', 'specs', 'src', 'lib', 'main', 'mod', 'index', 'init', 't', 'd')
]);

create macro rules.bare_name(path) as regexp_extract(path, '([^/.]*)[^/]*$', 1);

-- How many of a file's latest commits are searched for files that change with it, and how many of them the printed
-- counts cover.
create macro rules.commits_searched_for_companions() as 60;
create macro rules.commits_counted_for_companions() as 20;

-- A fix is read if the change reverses this share of its lines in a file, or if it is among the file's latest fixes.
create macro rules.least_share_of_reversed_lines() as 0.25;
create macro rules.latest_fixes_always_read() as 6;

create macro rules.is_decision(entity_type) as lower(entity_type) in ('decision', 'adr', 'proposal', 'rfc');
