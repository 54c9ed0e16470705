-- Each reachable commit with its subject in lower case, taken apart.
create view staging.subjects as
with plain as (
    select
        hash, body, len(parents) > 1 as is_merge,
        lower(subject) as subject, rules.without_tags(lower(subject)) as text
    from raw.commits
    semi join derived.commits using (hash)
),

split as (
    select *, regexp_extract(text, rules.prefix_pattern(), ['word', 'scope']) as prefix from plain
)

select
    hash,
    body,
    is_merge,
    subject,
    case when prefix.word in rules.conventional_types() then prefix.word end as type,
    coalesce(nullif(trim(prefix.scope), ''), case when type is null then nullif(prefix.word, '') end) as scope,
    rules.after_prefixes(text) as action
from split;
