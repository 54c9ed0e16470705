-- Format 2: layers. From here on, the tables of a layer are those of its file in sql/layers.
create schema if not exists derived;

-- The layers that are built. One is not whole from when some of its commits are outdated until they are read.
create table raw.layers (name varchar, version integer, inputs map(varchar, varchar), is_whole boolean);

-- The version of a layer that read a commit, or 0 if its facts are outdated. They then stay as they are until
-- the commit is read again, which happens as soon as it is reachable.
create table raw.coverage (layer varchar, hash varchar, version integer);

-- What each group of derived tables, and the views, were made from.
create table raw.derivations (name varchar, inputs map(varchar, varchar));

-- Where each ref was last seen. One that the settings now leave out has not moved for that.
create table raw.refs (full_name varchar, hash varchar, is_indexed boolean);

insert into raw.refs
select full_name, arg_max_null(new_hash, update_id) as hash, true
from raw.ref_events
group by full_name
having hash is not null;

insert into raw.layers
select
    unnest(['commits', 'changes', 'entities']),
    1,
    map {'replacements': left(inputs['replacements'], 16)},
    false
from (from raw.updates order by update_id desc limit 1);

alter table raw.problems add column layer varchar;
update raw.problems set layer = case kind when 'unreadable_entity' then 'entities' else 'changes' end;

insert into raw.coverage
with misread as (
    -- Format 1 lost the bytes of a name that is not UTF-8, and the mailmap needs them.
    select 'commits' as layer, hash
    from raw.commits
    where contains(concat(author, author_email, committer, committer_email), chr(65533))
    union
    -- It sought renames among at most 1,000 by 1,000 files.
    select 'changes', hash
    from raw.file_changes
    group by hash
    having count(*) filter (change = 'added') * count(*) filter (change = 'deleted') > 1000 * 1000
    union
    -- It did not record which layer had missed an object.
    select 'changes', hash from raw.problems where kind = 'missing_object'
    union
    select name, hash from raw.outdated cross join raw.layers
)

select name, commits.hash, case when misread.hash is null then 1 else 0 end
from raw.layers
cross join raw.commits
left join misread on misread.layer = name and misread.hash = commits.hash;

drop table raw.outdated;
alter table raw.updates drop column inputs;
alter table raw.commits drop column has_changes;  -- A row of raw.problems says the same.
