-- Telling words from what is between them. DuckDB takes 5 ms to compile a pattern with Unicode's class of letters,
-- for each thread of each statement. So these name the few blocks that hold punctuation and symbols instead.
create macro rules.non_word_characters() as
    '\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xbf×÷،؛؟।॥\x{2000}-\x{2bff}\x{3000}-\x{303f}\x{fe00}-\x{fe6f}\x{ff00}-\x{ff0f}'
    || '\x{ff1a}-\x{ff20}\x{ff3b}-\x{ff40}\x{ff5b}-\x{ff65}\x{1f000}-\x{1ffff}';

-- A pattern in which \pL stands for a letter, and \pW for a letter or a digit.
create macro rules.with_letters(pattern) as replace(
    replace(pattern, '\pL', '[^\d' || rules.non_word_characters() || ']'),
    '\pW', '[^' || rules.non_word_characters() || ']'
);

create macro rules.has_letter(text) as regexp_matches(text, rules.with_letters('\pL'));

-- The words in lower case, each between two spaces.
create macro rules.spaced(text) as
    regexp_replace(' ' || lower(text) || ' ', '[' || rules.non_word_characters() || ']+', ' ', 'g');
