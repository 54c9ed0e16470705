-- Turns a search text into terms, and scores how well a document matches them. There is no index: terms are found by
-- substring search.

create macro rules.filler_words() as string_split(
    'a about after all also am an and any are as at be because been before being but by can could did do does for '
    || 'from get gets had has have here how i if in into is it its just like may me more my no not of on or other our '
    || 'out should so some such than that the their them then there these they this those to too us use used using '
    || 'very was we were what when where which while who why will with would you your', ' '
);

-- The scripts that are searched by pairs of characters instead of by words: Thai, Lao, Burmese, Khmer, Japanese,
-- Chinese and Korean.
create macro rules.unspaced_letter() as
    '[\x{0e00}-\x{0eff}\x{1000}-\x{109f}\x{1780}-\x{17ff}\x{3040}-\x{30ff}\x{3400}-\x{9fff}\x{ac00}-\x{d7af}]';

create macro rules.unaccented(text) as case
    when strlen(text) = len(text) then text
    else translate(strip_accents(text), '{python: people.letters.STROKED}', '{python: people.letters.UNSTROKED}')
end;

-- A text in lower case and without accents. Removing accents is slow, and usually only one line has any, in a name. So
-- it is done line by line, and ASCII lines are skipped.
create macro rules.searchable(text) as case
    when strlen(text) = len(text) then lower(text)
    else array_to_string([rules.unaccented(line) for line in string_split(lower(text), chr(10))], chr(10))
end;

-- Splits an identifier into its words. `recvMany`, `recv_many` and `HTTPServer` have two each.
create macro rules.name_parts(name) as regexp_extract_all(
    regexp_replace(regexp_replace(name, '([a-z\d])([A-Z])', '\1 \2', 'g'), '([A-Z])([A-Z][a-z]{2})', '\1 \2', 'g'),
    '[^ _]+'
);

-- A crude stemmer: "parsing", "parsed" and "parses" all become "pars".
create macro rules.without_ending(word) as
    regexp_replace(regexp_replace(word, '^(.{3,}?[^s])(?:ing|ed|es|e|s)$', '\1'), '^(.{3,}ss)(?:ing|ed|es)$', '\1');

-- The 50 most important terms of a text, with their weights. The first line is the title, and a term in it weighs about
-- five times as much. A compound identifier is a term both whole and in parts.
create macro rules.search_terms(text) as table
with lines(line, is_title) as (values (text, false), (regexp_extract(text, '\S.*'), true)),

words as (
    select is_title, unnest(regexp_extract_all(
        regexp_replace(line, rules.unspaced_letter() || '+', ' \0 ', 'g'), '(?:{python: patterns.LETTER_OR_DIGIT}|_)+'
    )) as word
    from lines
),

terms as (
    select is_title, len(rules.name_parts(word)) > 1 as is_name, unnest(case
        when regexp_matches(word, rules.unspaced_letter())
            then [word[n:n + 1] for n in range(1, greatest(len(word), 2))]
        else [rules.without_ending(lower(part)) for part in rules.name_parts(word)
            if len(part) > 1 and not list_contains(rules.filler_words(), lower(part))]
            || case when len(rules.name_parts(word)) > 1 then [word] else [] end
        end) as term
    from words
)

select term, sqrt(count(*) filter (not is_title)) + 4 * bool_or(is_title)::integer as weight
from (select * replace (rules.searchable(term) as term) from terms)
where term != ''
group by term
order by weight * (1 + bool_or(is_name)::integer) desc, len(term) desc, term
limit 50;

-- How often a term occurs in a document, which is given as written and as rules.searchable makes it. An ASCII term of
-- up to four letters is a substring of too many other words, so it counts only at the start of a word or of a camelCase
-- part. `term > '{'` is a quick test for a term that starts outside ASCII.
create macro rules.occurrences(written, searchable, term) as case
    when len(term) > 4 or term > '{' then (strlen(searchable) - strlen(replace(searchable, term, ''))) // strlen(term)
    else greatest(
        len([1 for piece in string_split(searchable, term)[:-2] if right(piece, 1) not between 'a' and 'z']),
        (strlen(written) - strlen(replace(written, upper(term[1]) || term[2:], ''))) // strlen(term)
    )
end;

-- The BM25 score of one term in one document, with k1 = 1.2 and b = 0.75. `holder_count` of the `document_count`
-- documents contain the term.
create macro rules.relevance(occurrences, relative_length, holder_count, document_count) as
    ln(1 + (document_count - holder_count + 0.5) / (holder_count + 0.5))
    * occurrences * 2.2 / (occurrences + 1.2 * (0.25 + 0.75 * relative_length));

-- A merge that matches the text counts for the files of its commits only if it brought in at most this many.
create macro rules.most_commits_of_a_matching_merge() as 10;

-- A fix ranks a little higher. A merge, or a commit by a bot that is not a coding agent, ranks lower.
create macro rules.commit_boost(is_merge, is_routine, category) as
    case when is_merge or is_routine then 0.7 when category = 'fix' then 1.2 else 1 end;

-- The ids and quoted phrases in a text. A document that contains one word for word ranks first. A pasted text of
-- several lines quotes many single values, so there a quoted phrase needs at least three words.
create macro rules.exact_phrases(text) as list_distinct([
    rules.searchable(trim(phrase, '"“”'))
    for phrase in regexp_extract_all(text, case
        when contains(trim(text, E' \r\n'), chr(10)) then '["“][^\s"“”]+(?: +[^\s"“”]+){2,}["”]|\B#\d+\b'
        else '["“][^"“”]*[^\s"“”][^"“”]*["”]|\B[#!]\d+\b|\b[A-Za-z]\w*-\d+(?:[-.]\d+)*\b'
    end || '|{python: messages.advisories.ADVISORY_ID}')
    if not regexp_matches(phrase, '(?i)^(?:utf|sha|iso|latin|x86|base)-\d')
]);

-- Whether a document contains an exact phrase. A phrase that ends in a digit must not be followed by one: "#123" does
-- not contain "#12".
create macro rules.has_phrase(searchable, phrase) as contains(searchable, phrase) and (
    right(phrase, 1) not between '0' and '9'
    or regexp_matches(searchable, '(?:^|[^a-z])' || regexp_escape(phrase) || '(?:\D|$)')
    or phrase[1] not between 'a' and 'z' and regexp_matches(searchable, regexp_escape(phrase) || '(?:\D|$)')
);
