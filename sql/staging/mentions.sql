-- What the messages of HEAD's commits name.
create view staging.head_messages as
select hash, subject, body, subject || chr(10) || body as message, len(parents) > 1 as is_merge
from raw.commits
semi join derived.landings using (hash);

create macro staging.mentions(message, reference) as
    regexp_extract_all(message, rules.closing_word() || '?(?:' || reference || ')');

create macro staging.without_closing_word(mention) as regexp_replace(mention, '^' || rules.closing_word(), '');

create macro staging.relation(closes) as case when closes then 'closes' else 'mentions' end;

-- A former id stands for its entity, unless another holds it now.
create view staging.entity_ids as
select distinct lower(id) as id, entity_key, entity_id, is_at_head and lower(id) = lower(entity_id) as holds_it_now
from derived.entity_steps
join derived.entities using (entity_key)
where rules.is_distinctive_id(id)
qualify holds_it_now = max(holds_it_now) over (partition by lower(id));

-- An id may be a whole word, or the start of one as in the branch name work-12-login.
create view staging.entity_mentions as
with mentions as (
    select hash, unnest(staging.mentions(lower(message), rules.id_like_word())) as mention
    from staging.head_messages
    where exists (from derived.entities)
),

words as (
    select hash, staging.without_closing_word(mention) as word, word != mention as closes from mentions
)

select hash, entity_key, entity_id, bool_or(closes) as closes
from (select hash, closes, unnest([word, regexp_extract(word, '^\w+-\d+(?:\.\d+)*\b')]) as id from words)
join staging.entity_ids using (id)
group by all;
