-- name: tables
-- What each reachable commit's message says by itself.
create or replace table derived.messages (
    hash varchar,
    title varchar,            -- What the change is called. A squashed pull request goes by its title.
    bare_title varchar,       -- The same without the numbers of pull requests.
    type varchar,             -- This and the next two are the parts of the title, in lower case.
    scope varchar,
    action varchar,
    is_breaking boolean,
    pull_requests varchar[],  -- Those that it says it is.
    issues struct(target varchar, closes boolean)[],
    citations struct(kind varchar, prefix varchar)[]
);

-- name: add
insert into derived.messages
with written as (
    select
        hash, subject, body, author, author_email, subject || chr(10) || body as message,
        rules.title(subject, body) as title,
        rules.pull_requests(subject, body) as pull_requests
    from raw.commits
    semi join (from derived.commits where staging.is_among(hash, $hashes)) using (hash)
),

untagged as (select *, rules.without_tags(lower(title)) as text from written),

split as (select *, regexp_extract(text, rules.prefix_pattern(), ['word', 'scope']) as prefix from untagged),

typed as (select *, prefix.word in rules.conventional_types() as is_typed from split)

select
    hash,
    title,
    rules.without_pull_request(title),
    case when is_typed then prefix.word else rules.emoji_type(lower(title)) end,
    coalesce(nullif(trim(prefix.scope), ''), case when not is_typed then nullif(prefix.word, '') end),
    rules.after_prefixes(text),
    rules.declares_breaking(lower(title), text, body, rules.has_a_bots_name(author, author_email)),
    pull_requests,
    [issue for issue in rules.issues(message) if not list_contains(pull_requests, issue.target)],
    rules.citations(message)
from typed
