-- Where the bugs of some fixes begin. `fixes` is the name of a table of hashes, and each of them gets a row at least.
--
-- A release that holds any `origin` may have the bug, and one that holds a likely one likely has. The origin is NULL
-- where history cannot tell. `ground` says what points to it:
--   setting      `fixes.causes` states it. Then nothing else counts.
--   message      The message of the fix or of a copy blames it.
--   line         It first wrote the line `line_number` of `path`, as the parent of `traced` has that. This is the
--                fix's `copy`, or a commit which that merged.
--   unread       Git could not tell what the fix changes.
--   no line      The fix changes no statement that was there before, and stands beside none.
create macro staging.bug_bounds(fixes) as table
with copies as materialized (from staging.copies_of(fixes)),

named as materialized (
    select distinct copies.hash, earlier_hash as origin, case when is_stated then 'setting' else 'message' end as ground
    from copies
    join staging.named_causes on named_causes.hash = copy
    qualify is_stated = bool_or(is_stated) over (partition by copies.hash)
),

-- Each copy is traced on its own branch. A merge has no lines of its own, so it goes by the commits that it merged.
tracings as materialized (
    select copies.hash as fix, copy, coalesce(landings.hash, copy) as hash
    from copies
    anti join (from named where ground = 'setting') using (hash)
    left join derived.landings on merged_by = copy
),

implementation as (
    select hash, path
    from staging.parts_of_commits('tracings')
    qualify is_implementation or not bool_or(is_implementation) over (partition by hash)
),

lines as materialized (
    select
        fix, copy, hash as traced, path, line_number, first_origin, true_origin,
        rules.votes_of_lines(code_count, neighbour_count, coalesce(context_count, 0)) as votes
    from derived.touched_lines
    join (from derived.replayed_commits semi join tracings using (hash)) using (number)
    semi join implementation using (hash, path)
    join tracings using (hash)
    where first_origin is distinct from -1 and votes > 0
),

categories as not materialized (select number, hash, category from derived.replayed_commits join derived.verdicts using (hash)),

-- The line that a release last changed holds the version's number, so it has no vote.
origins as (
    select
        fix, copy, first.hash as origin, arg_max((traced, path, line_number), (votes, traced, path, -line_number)) as place,
        coalesce(sum(votes * rules.weight_of_an_origin(first.category)) filter (last.category is distinct from 'release'), 0)
            as total
    from lines
    left join categories as first on first.number = first_origin
    left join categories as last on last.number = true_origin
    group by fix, copy, first.hash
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

unread as materialized (
    select distinct fix as hash from tracings semi join (from raw.problems where layer = 'lines') using (hash)
)

from by_lines
union all by name
select *, true as is_likely from named
union all by name
select hash, 'unread' as ground, false as is_likely from unread
union all by name
select hash, 'no line' as ground, false as is_likely
from query_table(fixes)
where hash not in (select hash from by_lines union all select hash from named union all from unread);
