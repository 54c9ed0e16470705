-- What the messages of reachable commits name.
create view staging.messages as
select hash, subject, body, subject || chr(10) || body as message, len(parents) > 1 as is_merge
from raw.commits
semi join derived.commits using (hash);

-- Each reference, after the word that closes it if there is one.
create macro staging.mentions(message, reference) as
    regexp_extract_all(message, rules.closing_word() || '?(?:' || reference || ')');

-- The same for all of a list after such a word, as in "closes #18, #19".
create macro staging.closed_together(message, reference) as flatten([
    ['closes ' || item for item in regexp_extract_all(run, reference)]
    for run in regexp_extract_all(
        message, rules.closing_word() || '(?:' || reference || ')(?:(?:,? +(?:and +|& +)?|,)(?:' || reference || '))+'
    )
]);

create macro staging.without_closing_word(mention) as regexp_replace(mention, '^' || rules.closing_word(), '');

create macro staging.relation(closes) as case when closes then 'closes' else 'mentions' end;

-- The ids from the first of a range to the last, or the one id of anything else.
create macro staging.ids_in(text) as [
    case when bounds.last = '' then [text]
    else [bounds.prefix || n for n in range(try_cast(bounds.first as bigint), least(
        try_cast(bounds.last as bigint), try_cast(bounds.first as bigint) + rules.longest_range()) + 1)] end
    for bounds in [regexp_extract(text, '^' || rules.id_range() || '$', ['prefix', 'first', 'last'])]
][1];

-- An id may be a whole word, the start of one as in the branch name work-12-login, a type and a number, or in a range.
-- Only messages that match the sieve are searched.
create macro staging.entity_mentions(sieve) as table
with messages as (
    select hash, lower(message) as message
    from staging.messages as written
    where exists (from derived.entities) and regexp_matches(lower(written.message), sieve)
),

mentions as materialized (
    select
        hash,
        unnest(
            staging.mentions(message, rules.id_like_word())
            || staging.mentions(message, rules.type_and_number() || '|' || rules.id_range())
            || staging.closed_together(message, '\b\w+-\d+(?:\.\d+)*\b')
        ) as mention
    from messages
),

words as (
    select mention, staging.without_closing_word(mention) as word from (select distinct mention from mentions)
),

names as (
    select
        mention,
        word != mention as closes,
        rules.plain_name(unnest(staging.ids_in(word) || [regexp_extract(word, '^\w+-\d+(?:\.\d+)*\b')])) as name
    from words
),

bearers as materialized (
    select name, entity_key, entity_id, remoteness, count(*) over (partition by name) > 1 as is_shared
    from (
        select name, entity_key, remoteness from derived.entity_names where remoteness < 2
        union
        select name, entity_key, remoteness from staging.nearest_names where bearer_count = 1
    )
    join derived.entities using (entity_key)
    where rules.is_distinctive_id(name)
),

tenures as (
    select entity_key, rules.plain_name(id) as name, min(rank) as first_rank, list(hash) as changed_by
    from derived.entity_steps
    semi join (from bearers where is_shared) using (entity_key)
    join derived.commits using (hash)
    group by all
),

-- Of the entities that have had one id, a commit means one that it changes, or else one that had it by then.
meant as (
    select hash, entity_key, entity_id, closes
    from names
    join bearers using (name)
    join mentions using (mention)
    join derived.commits using (hash)
    left join tenures using (entity_key, name)
    qualify 1 = rank() over (
        partition by hash, name
        order by list_contains(changed_by, hash) desc, first_rank <= commits.rank desc, remoteness
    )
)

select hash, entity_key, entity_id, bool_or(closes) as closes from meant group by all;

-- The issues that some commits name. `messages` is the name of a table with hash, subject, body and message.
create macro staging.issue_mentions(messages) as table
with mentions as (
    select
        hash,
        rules.pull_requests(subject, body) as own_numbers,
        unnest(
            staging.mentions(message, rules.issue_reference()) || staging.closed_together(message, rules.issue_reference())
        ) as mention
    from query_table(messages)
    where regexp_matches(message, '#\d|[A-Z\d]-\d|(issues|items|edit)/\d')
)

select hash, target, bool_or(reference != mention) as closes
from (select *, staging.without_closing_word(mention) as reference, rules.issue_name(reference) as target from mentions)
where rules.is_ticket(target)
    and not list_contains(own_numbers, target)
    and rules.plain_name(target) not in (select name from derived.entity_names where rules.is_distinctive_id(name))
group by all;
