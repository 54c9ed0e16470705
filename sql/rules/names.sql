-- A letter of a name in lower case. Unicode's own class of letters takes five times as long to compile.
create macro rules.letter() as '[a-z\x{80}-\x{10ffff}]';

-- A name as it is compared: in lower case, with a dash before its number and no zeros to pad it.
create macro rules.plain_name(name) as regexp_replace(
    regexp_replace(lower(trim(name, ' #/')), '^(' || rules.letter() || '+)[ _-]?#?(\d)', '\1-\2'),
    '(^|[-/.])0+(\d)', '\1\2', 'g'
);

-- The name that opens a text such as "[SE-0008](0008-use-x.md)", if it has this number.
create macro rules.name_with_number(text, number) as [
    name for name in [rules.plain_name(regexp_extract(text, '^\W*([A-Za-z]+-\d+)\b', 1))] if ends_with(name, '-' || number)
][1];
