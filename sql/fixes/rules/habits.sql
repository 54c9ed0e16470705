-- What a project writes on nearly every commit is no evidence: a ticket in each subject, a "Closes #12", a template.

-- Phrases that differ only in their numbers, tickets and addresses have one form.
create macro rules.form_of(phrase) as
    regexp_replace(lower(trim(phrase, e' \t\r')), 'https?://\S+|\b[a-z][a-z0-9_]+-\d+|#?\d+', '#', 'g');

-- All of a message that may be a habit. A line with no word is none: it would be found inside other lines.
create macro rules.phrases(issue_phrases, body) as
    list_filter(string_split(body, chr(10)), lambda line: regexp_matches(line, '\w\w\W+\w')) || issue_phrases;

create macro rules.is_habit(holder_count, commit_count) as commit_count >= 12 and 3 * holder_count >= 2 * commit_count;

-- Habits come and go, so each year has its own.
create macro rules.year_of(commit_time) as 1970 + coalesce(commit_time, 0) // 31556952;

create macro rules.without(text, phrases) as
    list_reduce(list_concat([text], phrases), lambda rest, phrase: replace(rest, phrase, ''));
