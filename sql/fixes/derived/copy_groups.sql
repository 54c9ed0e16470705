-- name: tables
-- The commits that are copies of each other: cherry-picked, rebased or backported. `first_copy` identifies the group.
-- It is the oldest copy on HEAD, or the oldest of all if HEAD has none.
create or replace table derived.copy_groups (hash varchar, first_copy varchar);

-- The originals that a commit's message or the setting `fixes.copies` names for it. `is_alone` is true if only one
-- original is named. A commit that names several is a squash of them, and a copy of none.
create or replace table derived.originals (hash varchar, original varchar, is_alone boolean);

-- name: may_be_copies
-- Whether any of the given commits shares a signature with another commit, names an original, or is named as one.
with own as materialized (select unnest($hashes::varchar[]) as hash),

signatures as not materialized (
    select hash, signature from derived.copy_signatures union all from derived.run_signatures
),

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
        select signature
        from signatures
        where signature in (select signature from signatures semi join own using (hash))
        group by signature
        having count(*) > 1
    )
    or exists (from prefixes join names on start = left(prefix, 4) and starts_with(name, prefix))

-- name: regroup
delete from derived.originals;
delete from derived.copy_groups;

-- A commit that changes no source is not a copy of one that does, unless its message gives the original's full hash.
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
with recursive signatures as not materialized (
    from derived.copy_signatures union all select *, null from derived.run_signatures
),

shared_signatures as materialized (
    from signatures
    semi join (select signature from signatures group by signature having count(*) between 2 and rules.most_copies())
        using (signature)
),

-- Few commits can be copies, so those are selected before the joins.
possible_copies as materialized (
    select hash from shared_signatures union select unnest([hash, original]) from derived.originals
),

placed as materialized (
    select hash, (landed_by is null, rank, hash) as age,
        coalesce(merged_by, case when landed_by is not null then 'HEAD' end) as branch
    from (from derived.commits semi join possible_copies using (hash))
    left join (from derived.landings semi join possible_copies using (hash)) using (hash)
),

shared as not materialized (select hash, age, signature, title, branch from shared_signatures join placed using (hash)),

-- Signatures that prove nothing. One branch may make the same edit twice under different titles, for different reasons.
-- And a signature that recurs often on one branch is a routine chore.
repeated as (
    select signature
    from shared
    where branch is not null
    group by signature, branch
    having min(title) != max(title) or count(*) > rules.most_copies_on_a_branch()
),

-- The edges between copies. The connected components of this graph, found below, are the groups.
pairs as materialized (
    select distinct hash as later, earlier
    from (
        select hash, arg_min(hash, age) over (partition by signature) as earlier
        from shared
        anti join repeated using (signature)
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
