-- Where a message names entities, and which of those places claim that the commit works on them.
-- All texts are in lower case.

-- "work-445/446/462", "work-185, 186", "work-195-199" or "work-195 to 199".
create macro rules.id_shorthand() as
    '[a-z]+-\d{1,9}(?:(?:(?:/|, ?(?:and )?| [+&] )\d{1,9}\b)+|(?:-| to )\d{1,9}(?:[^\w-]|$))';

-- The ids that shorthand stands for. Numbers that are shorter or far away count something else.
create macro rules.ids_in_shorthand(text) as [
    [
        regexp_extract(text, '^[a-z]+-') || number
        for number in case
            when not regexp_matches(text, '\d(-| to )\d') then
                [n::bigint for n in numbers if len(n) >= greatest(len(numbers[1]), 1 + contains(text, ',')::integer)]
            when numbers[2]::bigint - numbers[1]::bigint < 30 then range(numbers[1]::bigint, numbers[2]::bigint + 1)
        end
    ]
    for numbers in [regexp_extract_all(text, '\d+')]
][1];

-- All that may be an id: a whole word, the start of one as in the branch name work-12-login, a type and a number, or
-- one of a range or of shorthand.
create macro rules.named_ids(text) as list_filter(flatten([
    [
        {'name': rules.plain_name(id), 'closes': mention.closing_word != ''}
        for id in list_distinct(
            rules.ids_in(mention.reference)
            || [regexp_extract(mention.reference, '^\w+-\d+(?:\.\d+)*\b')]
            || case when regexp_full_match(mention.reference, rules.id_shorthand())
                then coalesce(rules.ids_in_shorthand(mention.reference), []) else [] end
        )
    ]
    for mention in rules.taken_apart(list_distinct(
        rules.mentions(text, rules.id_like_word())
        || rules.mentions(text, rules.type_and_number() || '|' || rules.id_range())
        || rules.mentions(text, rules.id_shorthand())
        || rules.closed_together(text, '\b\w+-\d+(?:\.\d+)*\b')
    ))
]), lambda id: rules.is_distinctive_id(id.name));

-- One or more numbered ids in a row.
create macro rules.id_run() as '[`*\[]*[a-z]+-[a-z]*\d[\w.]*[`*\]]*(?:(?:[-/,&+– ]|\.\.|and|through|to)+(?:[a-z]+-)?\d[\w.]*)*';

-- A subject without the ids that it only points at, as in "unblocks T-2", "regression from T-1" or "add task T-3".
-- A merge's target is no more its topic than a revert's quotation is.
create macro rules.claiming_subject(subject) as regexp_replace(
    regexp_replace(subject, '^(merge .*?) into .*|^revert\b.*', '\1'),
    '\b(?:see|cf\.?|e\.g\.,?|after|before|until|since|from|by|(?:un)?like|than|not|(?:un)?block(?:s|ing)?|needs'
    || '|(?:prepar\w+|prep|groundwork|needed|ready) for|related(?: to)?:?|(?:broken|introduced|found|regression) in'
    || '|add|create|file|plan|draft|propose|reopen|defer|archive|renumber)'
    || ' (?:(?:the|an?|new|follow-up|task|issue|bug|epic|spec|item)s? )*' || rules.id_run(),
    '', 'g'
);

-- The lines of a body that are about an entity: they open with its id, or with a word such as "Implements".
create macro rules.claiming_lines(body) as array_to_string(regexp_extract_all(body,
    '(?m)^(?:[-*] +)?(?:' || rules.id_run() || '(?::| [-–—] )'
    || '|(?:implement(?:s|ed)?|complete[sd]?|finishe[sd]|addresses|part of|(?:task|issue|story|ticket|bead)s?:)'
    || ':? +(?:task |issue |epic )?' || rules.id_run() || ')'
), chr(10));
