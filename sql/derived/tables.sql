create schema derived;
create schema rules;    -- The judgements, as named macros.
create schema staging;  -- Steps that several views share.

-- The commits that an indexed ref reaches. Rank is the commit time in microseconds, raised above the
-- parents' where need be, so (rank, hash) orders parents before children.
create table derived.commits (hash varchar, parents varchar[], rank bigint);

-- The commits that HEAD reaches: the commit of the first-parent line that brought each in, and the
-- nearest merge that did, which is NULL on the line itself.
create table derived.landings (hash varchar, landed_by varchar, merged_by varchar);

create table derived.head_files (path varchar, blob varchar);

create table derived.paths (path varchar, role varchar);

create table derived.people (written_name varchar, written_email varchar, name varchar, email varchar);

-- Each entity of HEAD's history, with its version at HEAD or else its last one.
create table derived.entities (entity_key varchar, entity_id varchar, hash varchar, path varchar, is_at_head boolean);

-- The versions of each entity in order, with the id that it had then.
create table derived.entity_steps (entity_key varchar, step integer, hash varchar, path varchar, id varchar);

-- Settings, which reach the rules as rows and never as SQL text.
create table derived.feature_aliases (name varchar, feature varchar);
create table derived.fix_keywords (keyword varchar);
