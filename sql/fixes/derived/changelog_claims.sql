-- name: tables
-- The changelog entries that announce a fix, each with the commit that wrote it. The class Claim explains the rest.
create or replace table derived.fix_entries (
    hash varchar, path varchar, version varchar,
    is_about_security boolean, advisories varchar[], targets varchar[], title varchar, names varchar[]
);

-- The commits that those entries refer to, and all copies of those commits.
create or replace table derived.changelog_claims (
    hash varchar, confidence double, reason varchar, is_about_security boolean, advisories varchar[]
);

-- The release under whose heading a changelog names each advisory. NULL if the heading is not a known release.
create or replace table derived.announced_advisories (advisory varchar, release varchar, hash varchar);

-- The value of staging.claim_inputs_digest, a digest of the matching's other inputs, at the last matching.
create or replace table derived.claimed_grounds (digest ubigint);

-- name: may_change
-- Whether the matches may be out of date: one of the given commits writes an entry, or may be the commit that an entry
-- refers to, or another input of the matching has changed.
with own as materialized (select unnest($hashes::varchar[]) as hash),

own_names as (
    select left(hash, 7) as name from own
    union all select target from derived.pull_requests semi join own using (hash)
    union all select target from derived.issues semi join own using (hash)
    union all select rules.as_a_title(bare_title) from derived.messages semi join own using (hash)
),

entry_names as (select unnest([title] || [left(target, 7) for target in targets]) as name from derived.fix_entries)

select
    exists (from raw.changelog_entries semi join own using (hash))
    or exists (from entry_names semi join own_names using (name))
    or exists (from derived.fix_entries) and (from staging.claim_inputs_digest) != (from derived.claimed_grounds)

-- name: forget
delete from derived.fix_entries where hash in (select unnest($hashes))

-- name: entries
select hash, path, version, text, heading
from raw.changelog_entries
semi join derived.commits using (hash)
semi join (from derived.paths where role not in ('vendored', 'test', 'example')) using (path)
where staging.is_among(hash, $hashes)

-- name: forget_matches
delete from derived.claimed_grounds;
delete from derived.announced_advisories;
delete from derived.changelog_claims;

insert into derived.claimed_grounds from staging.claim_inputs_digest;

-- name: placed_entries
-- Each entry with the release under whose heading it stands. A changelog belongs to the package whose folder it is in,
-- or else to the root.
select distinct on (entry) fix_entries.rowid as entry, fix_entries.*, rank, releases.name as release
from derived.fix_entries
join derived.commits using (hash)
left join derived.releases on releases.version = fix_entries.version and starts_with(path, coalesce(folder || '/', ''))
order by entry, len(folder) desc nulls last, is_floating, releases.name

-- name: announce_advisories
insert into derived.announced_advisories select distinct unnest(advisories), release, hash from query_table($entries)

-- name: match
-- Matches entries to commits: by a pull request, issue or hash that they name, or else by an equal title. Failing that,
-- it guesses from the commits of the entry's release.
insert into derived.changelog_claims
with possible_fixes as materialized (
    select hash, rank, category, confidence, advisories
    from derived.verdicts
    join derived.commits using (hash)
    where rules.can_be_promoted_to_a_fix(category, changes_implementation) and exists (from query_table($entries))
),

targets as materialized (select entry, rank as entry_rank, unnest(targets) as target from query_table($entries)),

numbered as (
    select hash, target from derived.pull_requests
    union all select hash, target from derived.issues where closes
),

named as materialized (
    select entry, entry_rank, hash from targets join numbered using (target)
    union
    select entry, entry_rank, hash
    from targets join derived.commits on left(hash, 7) = left(target, 7) and starts_with(hash, target)
),

-- A pull request may contain more than its fix. If any of its commits is already known as a fix, only those match.
by_name as (
    select entry, hash
    from (
        from named
        union
        select entry, entry_rank, landings.hash from named join derived.landings on merged_by = named.hash
    )
    join possible_fixes using (hash)
    where rank <= entry_rank + rules.longest_wait_for_a_listed_fix()
    qualify case
        when bool_or(category = 'fix') over (partition by entry) then category = 'fix'
        else count(*) over (partition by entry) <= rules.most_commits_of_a_listed_fix()
    end
),

by_title as (
    select entry, titled.hash
    from (from query_table($entries) anti join named using (entry)) as entries
    asof join (
        select rules.as_a_title(bare_title) as title, rank, max(hash) as hash
        from derived.messages semi join possible_fixes using (hash) join derived.commits using (hash)
        group by all
    ) as titled on titled.title = entries.title and titled.rank <= entries.rank
),

matched as materialized (from by_name union all from by_title),

with_known_fix as (
    select entry
    from (select entry, rank as entry_rank, unnest(advisories) as advisory from query_table($entries))
    join (select rank, unnest(advisories) as advisory from possible_fixes where category = 'fix') using (advisory)
    where rank <= entry_rank + rules.longest_wait_for_a_listed_fix()
),

-- The remaining entries name no known commit. They match if their release has only one possible fix. An entry about an
-- advisory also matches if only one of the possible fixes changes a file that it names.
unmatched as materialized (
    from query_table($entries)
    anti join matched using (entry)
    anti join named using (entry)
    anti join with_known_fix using (entry)
    where release is not null
),

in_release as materialized (
    select release, hash, count(*) over (partition by release) as commit_count
    from (
        select release, unnest(generate_series(first_number, last_number)) as number
        from derived.package_ranges semi join unmatched using (release)
    )
    join derived.commit_numbers using (number)
    semi join possible_fixes using (hash)
),

by_file as (
    select entry, min(hash) as hash
    from (select entry, release, unnest(names) as name from unmatched where advisories != [])
    join (
        select release, hash, rules.as_a_name(path) as name
        from in_release
        join raw.file_changes using (hash)
        semi join (from derived.paths where role = 'source') using (path)
    ) using (release, name)
    group by entry
    having count(distinct hash) = 1
),

guessed as materialized (
    select entry, in_release.hash from unmatched join in_release using (release) where commit_count = 1
    union all
    from by_file
),

-- A guess is dropped if the commit or a copy of it names an advisory itself.
all_matches as (
    select *, true as is_named from matched
    union all
    select *, false
    from guessed
    anti join (from staging.copies_of('guessed') where copy in (
        select hash from possible_fixes where advisories != []
    )) using (hash)
),

claims as materialized (
    select all_matches.hash, is_named, is_about_security, advisories
    from all_matches
    join query_table($entries) using (entry)
)

select
    copy,
    max(rules.confidence_of_a_listed_fix(is_named, claims.advisories != [])),
    case when bool_or(is_named) then 'the changelog lists it ' else 'likely what the changelog lists ' end
        || coalesce('for ' || min(claims.advisories[1]), 'among the fixes'),
    bool_or(is_about_security),
    list_distinct(flatten(list(claims.advisories)))
from claims
join staging.copies_of('claims') using (hash)
join possible_fixes on possible_fixes.hash = copy
group by copy
