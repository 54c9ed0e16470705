-- name: tables
-- What each reachable commit's message names that may be an entity's id. It is empty until there is an entity.
create or replace table derived.named_ids (hash varchar, ids struct(name varchar, closes boolean)[]);

-- name: is_behind
select exists (from derived.entities)
    and (select count(*) from derived.named_ids) < (select count(*) from derived.commits)

-- name: add
-- An id may be a whole word, the start of one as in the branch name work-12-login, a type and a number, or in a range.
insert into derived.named_ids
with unread as (
    select hash, lower(subject || chr(10) || body) as message
    from raw.commits
    semi join (from derived.commits anti join derived.named_ids using (hash)) using (hash)
)

select hash, list_filter(flatten([
    [
        {'name': rules.plain_name(id), 'closes': mention.closing_word != ''}
        for id in list_distinct(rules.ids_in(mention.reference)
            || [regexp_extract(mention.reference, '^\w+-\d+(?:\.\d+)*\b')])
    ]
    for mention in rules.taken_apart(list_distinct(
        rules.mentions(message, rules.id_like_word())
        || rules.mentions(message, rules.type_and_number() || '|' || rules.id_range())
        || rules.closed_together(message, '\b\w+-\d+(?:\.\d+)*\b')
    ))
]), lambda id: rules.is_distinctive_id(id.name))
from unread
