-- A name as it is compared: in lower case, with a dash before its number and no zeros to pad it.
create macro rules.plain_name(name) as regexp_replace(
    regexp_replace(lower(trim(name, ' #/')), rules.with_letters('^(\pL+)[ _-]?#?(\d)'), '\1-\2'),
    '(^|[-/.])0+(\d)', '\1\2', 'g'
);

-- The name that opens a text such as "[SE-0008](0008-use-x.md)", if it has this number.
create macro rules.name_with_number(text, number) as [
    name for name in [rules.plain_name(regexp_extract(text, '^\W*([A-Za-z]+-\d+)\b', 1))]
    if ends_with(name, '-' || number)
][1];

create macro rules.id_like_word() as rules.with_letters('\pW+(?:[-_.]\pW+)+|\pL+\d+\b');

-- "PEP 572" or "story 1.2".
create macro rules.type_and_number() as rules.with_letters('\b\pL+ \d+(?:\.\d+)*\pL?\b');

-- "WORK-134 through WORK-139". The groups are the prefix and the two numbers. "To" is as often a renaming.
create macro rules.id_range() as
    rules.with_letters('(\pL+-)(\d{1,9}) ?(?:through|thru|\.\.\.?|…|–) ?(?:\pL+-)?(\d{1,9})\b');

create macro rules.longest_range() as 200;

-- An id that is a plain word or number would be found in any sentence.
create macro rules.is_distinctive_id(id) as rules.has_letter(id) and regexp_matches(id, '[-_\d]');

-- The ids from the first of a range to the last, or the one id of anything else.
create macro rules.ids_in(text) as [
    case when bounds.last = '' then [text]
    else [bounds.prefix || n for n in range(try_cast(bounds.first as bigint), least(
        try_cast(bounds.last as bigint), try_cast(bounds.first as bigint) + rules.longest_range()) + 1)] end
    for bounds in [regexp_extract(text, '^' || rules.id_range() || '$', ['prefix', 'first', 'last'])]
][1];
