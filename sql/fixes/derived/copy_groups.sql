-- name: tables
-- The commits that are the same change as another, cherry-picked, rebased or backported, each with the first of them.
-- What HEAD has comes first, and then the oldest.
create or replace table derived.copy_groups (hash varchar, first_copy varchar);

-- What the messages and the setting `fixes.copies` name as a commit's originals.
create or replace table derived.originals (hash varchar, original varchar, is_alone boolean);

-- name: may_be_copies
-- Whether any of some commits shares a sign with another, names an original, or is named as one.
with own as materialized (select unnest($hashes::varchar[]) as hash),

signs as not materialized (select hash, sign from derived.copy_signs union all from derived.run_signs),

names as (
    select left(hash, 4) as start, hash as name from own
    union all
    select left(target, 4), target
    from (select hash, target from derived.pull_requests union all select hash, target from derived.issues)
    semi join own using (hash)
),

prefixes as (
    select unnest([hash, prefix]) as prefix from derived.picks
    union all
    select unnest([prefix, other_prefix]) from derived.stated_links
)

select
    exists (
        select sign
        from signs
        where sign in (select sign from signs semi join own using (hash))
        group by sign
        having count(*) > 1
    )
    or exists (from prefixes join names on start = left(prefix, 4) and starts_with(name, prefix))

-- name: regroup
delete from derived.originals;
delete from derived.copy_groups;

-- Words alone do not make a change to the tests or the docs a copy of a change to the code.
insert into derived.originals
with named as materialized (from staging.named_originals),

changed as materialized (
    select hash, bool_or(role = 'source') as changes_source
    from raw.file_changes
    join derived.paths using (path)
    where hash in (select unnest([hash, original]) from named)
    group by hash
)

from named
where hash in (select hash from derived.picks where len(prefix) >= 40)
    or hash not in (select hash from changed where not changes_source)
    or original not in (select hash from changed where changes_source)
union
select hash, other_hash, count(*) over (partition by hash) = 1 from staging.stated_links where setting = 'fixes.copies';

insert into derived.copy_groups
with recursive signs as not materialized (from derived.copy_signs union all select *, null from derived.run_signs),

placed as not materialized (
    select hash, (landed_by is null, rank, hash) as age,
        coalesce(merged_by, case when landed_by is not null then 'HEAD' end) as branch
    from derived.commits
    left join derived.landings using (hash)
),

shared as materialized (
    select hash, age, sign, title, branch
    from signs
    semi join (select sign from signs group by sign having count(*) between 2 and rules.most_copies()) using (sign)
    join placed using (hash)
),

-- One branch may make the same edit in two places, for two reasons. What it has again and again is a routine.
repeated as (
    select sign
    from shared
    where branch is not null
    group by sign, branch
    having min(title) != max(title) or count(*) > rules.most_copies_on_a_branch()
),

pairs as materialized (
    select distinct hash as later, earlier
    from (
        select hash, arg_min(hash, age) over (partition by sign) as earlier from shared anti join repeated using (sign)
    )
    where hash != earlier
    union
    select greatest(own.age, other.age)[3], least(own.age, other.age)[3]
    from derived.originals
    join placed as own using (hash)
    join placed as other on other.hash = original
    where is_alone
),

reached(original, hash) as (
    select earlier, earlier from pairs where earlier not in (select later from pairs)
    union
    select original, other
    from reached
    join (select later as hash, earlier as other from pairs union all select earlier, later from pairs) using (hash)
)

select reached.hash, arg_min(original, age) from reached join placed on placed.hash = original group by all
