create macro rules.is_distinctive_title(title) as regexp_matches(title, '\S+ \S+ \S+ \S') and length(title) >= 25;

-- A body without its trailers and notes, if that is too long to be the same by chance.
create macro rules.explanation(body) as [
    case when length(text) >= 80 then text end
    for text in [array_to_string([
        replace(replace(replace(line, ' ', ''), chr(9), ''), chr(13), '')
        for line in string_split(body, chr(10))
        if not regexp_matches(line, '^(?:[\w-]+: |\(cherry picked |[\W\d]*Generated )')
    ], '')]
][1];

create macro rules.picked_from(body) as regexp_extract_all(body, 'cherry picked from commit (\w+)', 1);

create macro rules.squashed_subjects(body) as
    case when starts_with(body, '* ') then regexp_extract_all(body, '(?m)^\* ([^\r\n]*[^\s])', 1) end;

create macro rules.most_squashed_parts() as 20;

-- A change may be applied again after a revert, and picked to many branches. What recurs more often is a routine.
create macro rules.most_copies_on_a_branch() as 4;
create macro rules.most_copies() as 100;
