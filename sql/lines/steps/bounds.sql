-- Suppose that a security fix was backported to 2.1 and 2.2, while 1.9 went on getting releases without it. Then the
-- maintainers likely found that 1.9 does not have the bug: it was *spared*. For each fix, this gives the history of the
-- highest spared release of each series, as runs of commit numbers. `copies` is the name of a table with rows of
-- staging.copies_of.
create macro staging.spared_history(copies) as table
with backports as materialized (
    select own.hash as fix, number
    from query_table(copies) as own
    semi join (from staging.verdicts where is_security) as security_fixes on security_fixes.hash = copy
    join derived.commit_numbers on commit_numbers.hash = copy
    qualify count(*) over (partition by fix) > 1
),

dated as materialized (
    select name as release, series, line, height, rank
    from derived.releases join derived.tags using (name) join derived.commits using (hash)
    where not is_floating
),

fixed as materialized (
    select fix, series, min(rank) as first_rank, min(height) as lowest, list(distinct line) as fixed_lines
    from backports
    join derived.release_histories on number between first_number and last_number
    join dated using (series, release)
    group by fix, series
),

spared as materialized (
    select fix, arg_max(release, height) as release
    from fixed join dated using (series)
    where rank > first_rank and height < lowest and not list_contains(fixed_lines, line)
    group by fix, series
)

select fix, first_number, last_number from spared join derived.release_histories using (release);

-- The commits at which the bugs of some fixes may begin. `fixes` is the name of a table of hashes. Each fix gets at
-- least one row.
--
-- The rows give two bounds. A release that contains any `origin` cannot be ruled out, and one that contains an origin
-- with `is_likely` likely has the bug. For example:
--
--   commit A, first in 1.0.0   writes a function
--   commit B, first in 1.2.0   a feature, adds a line in the middle of that function
--   the fix, first in 1.4.1    changes B's line
--
-- The changed line and the three statements on each side of it are traced, so both A and B are origins. B wins the
-- vote, because one changed line (9 votes) outweighs six lines of context (1 each). So `>= 1.0.0, < 1.4.1` cannot be
-- ruled out, and `>= 1.2.0, < 1.4.1` is likely.
--
-- `origin` is NULL where the history cannot tell. `ground` is the kind of evidence, or the reason why there is none:
--   setting      `fixes.causes` states the origin. No other evidence counts then.
--   message      The message of the fix, or of a copy of it, blames the origin.
--   line         The origin first wrote line `line_number` of `path`, as numbered in the parent of the commit `traced`.
--                That commit is `copy`, which is the fix or a copy of it, or one of the commits that `copy` merged.
--   restored     The commit that wrote a line only restored or copied older code, which cannot be traced further.
--   unread       Git could not tell what the fix changes, or the fix changes a binary file.
--   no line      The fix neither changes an existing statement nor inserts next to one.
create macro staging.bug_bounds(fixes) as table
with copies as materialized (from staging.copies_of(fixes)),

named as materialized (
    select distinct copies.hash, earlier_hash as origin, case when is_stated then 'setting' else 'message' end as ground
    from copies
    join staging.named_causes on named_causes.hash = copy
    qualify is_stated = bool_or(is_stated) over (partition by copies.hash)
),

-- Each copy is traced on its own branch. A merge has no lines of its own, so its merged commits are traced.
commits_to_trace as materialized (
    select copies.hash as fix, copy, coalesce(landings.hash, copy) as hash
    from copies
    anti join (from named where ground = 'setting') using (hash)
    left join derived.landings on merged_by = copy
),

-- The files whose lines are traced. Configuration that a fix changes along with its code may have the bug too, so it
-- widens the range that cannot be ruled out. But it has no vote on the likely origin.
parts as materialized (
    select
        hash, path, additions,
        is_implementation or not bool_or(is_implementation) over (partition by hash) as has_vote
    from staging.files_of_commits('commits_to_trace')
    qualify has_vote or nature = 'settings' or additions is null and nature in ('vendored', 'dependency', 'generated')
),

-- A first origin of -1 is NO_STATEMENT: a comment, a blank line or a lone bracket.
lines as materialized (
    select
        fix, copy, hash as traced, path, line_number, first_origin, true_origin, code_count, has_vote,
        rules.votes_of_lines(code_count, neighbour_count, coalesce(context_count, 0)) as votes
    from derived.touched_lines
    join (from derived.replayed_commits semi join commits_to_trace using (hash)) using (number)
    join parts using (hash, path)
    join commits_to_trace using (hash)
    where first_origin is distinct from -1 and votes > 0 and (has_vote or code_count > 0)
),

categories as not materialized (
    select number, hash, category from derived.replayed_commits join derived.verdicts using (hash)
),

spared_runs as materialized (from staging.spared_history('copies')),

-- This is a step of its own, or DuckDB would pair all commits with all runs first.
numbered_origins as materialized (
    select fix, earlier.number, released.number as released_number
    from (
        select distinct fix, unnest([first_origin, true_origin]) as number from lines semi join spared_runs using (fix)
    ) as earlier
    join derived.replayed_commits using (number)
    join derived.commit_numbers as released using (hash)
),

spared as materialized (
    select distinct fix, number
    from numbered_origins join spared_runs using (fix)
    where released_number between first_number and last_number
),

-- A line votes for its first origin. It also votes for its true origin, the commit that last changed it, in two cases:
-- if that commit is a feature, and if a spared release contains the first origin but not the true one.
ballots as (
    select *, first_origin as number from lines
    union all
    select * replace (rules.votes_for_a_later_feature(code_count) as votes), true_origin
    from lines
    semi join (select number as true_origin from categories where category = 'feature') using (true_origin)
    where code_count > 0 and true_origin != first_origin
    union all
    select *, true_origin
    from lines
    semi join (select fix, number as first_origin from spared) using (fix, first_origin)
    anti join (select fix, number as true_origin from spared) using (fix, true_origin)
),

-- A line that a release commit changed last probably has the version number, so its vote does not count.
origins as (
    select
        fix, copy, chosen.hash as origin,
        arg_max((traced, path, line_number), (votes, -line_number, hash(traced, path))) as place,
        coalesce(sum(votes * rules.weight_of_an_origin(chosen.category, spared.fix is not null))
            filter (has_vote and last.category is distinct from 'release'), 0) as total
    from ballots
    left join spared using (fix, number)
    left join categories as chosen on chosen.number = ballots.number
    left join categories as last on last.number = true_origin
    group by fix, copy, chosen.hash
),

by_lines as materialized (
    select
        fix as hash, origin, 'line' as ground, copy, place[1] as traced, place[2] as path, place[3] as line_number,
        row_number() over (partition by fix, copy order by total desc, rank nulls first, origin) = 1
            and fix not in (select hash from named) as is_likely,
        total / nullif(sum(total) over (partition by fix, copy), 0) as share
    from origins
    left join derived.commits on commits.hash = origin
),

-- If an origin is a revert, its lines are really older. They are traced on to the lines that the reverted commit
-- removed.
reverted as materialized (
    select by_lines.*, first_origin
    from by_lines
    semi join (select hash as origin from derived.verdicts where category = 'revert') using (origin)
    left join (
        select distinct cited.hash as origin, first_origin
        from staging.citations_by_hash as cited
        join derived.replayed_commits as undone on undone.hash = earlier_hash
        join derived.touched_lines using (number)
        where kind = 'reverts' and code_count > 0 and first_origin != -1
    ) using (origin)
),

-- If a file was added as an exact copy of an earlier file, its lines are older than they seem, by an unknown amount.
added as materialized (
    select hash as origin, path, blob
    from raw.file_changes
    semi join (select origin as hash, path from by_lines) using (hash, path)
    where change = 'added'
),

copied as (
    select origin, added.path
    from added
    join raw.file_changes as other using (blob)
    join derived.commits as earlier on earlier.hash = other.hash
    join derived.commits as own on own.hash = origin
    where earlier.rank < own.rank and other.hash in (select hash from derived.landings)
        and origin in (select hash from derived.landings) and origin not in (select hash from derived.copy_groups)
        and origin not in (select origin from reverted)
),

unreadable as materialized (
    select distinct fix as hash
    from commits_to_trace
    where hash in (
        select hash from raw.problems where layer = 'lines' union all select hash from parts where additions is null
    )
)

from by_lines
union all by name
select reverted.* exclude (first_origin, share) replace (
    older.hash as origin, case when older.hash is null then 'restored' else ground end as ground, false as is_likely
)
from reverted
left join derived.replayed_commits as older on older.number = first_origin
union all by name
select distinct hash, 'restored' as ground, false as is_likely from by_lines semi join copied using (origin, path)
union all by name
select *, true as is_likely from named
union all by name
select hash, 'unread' as ground, false as is_likely from unreadable
union all by name
select hash, 'no line' as ground, false as is_likely
from query_table(fixes)
where hash not in (
    select hash from by_lines union all select hash from named where ground = 'setting' union all from unreadable
);
