-- Tables of the page's data. gitledger/report/page/data.js describes their columns. Times are seconds since 1970.

-- name: head
select commit_id from refs join query_table($commits) using (hash) where kind = 'head'

-- name: hashes
select hash from query_table($commits) order by commit_id

-- name: names
select person from query_table($people) order by person_id

-- name: people
with aliases as (
    select person, list(distinct name order by name) as other_names
    from derived.persons
    where name != '' and name != split_part(person, ' <', 1)
    group by person
)

select person as name, coalesce(other_names, []) as other_names, epoch(last_active)::bigint as last_active
from query_table($people)
left join aliases using (person)
left join staging.last_activity using (person)
order by person_id

-- name: features
select distinct on (feature_id) feature as name from query_table($features) order by feature_id

-- name: commits
with first_releases as (
    select firsts.hash, list(release_id order by firsts.series, height) as releases
    from staging.first_releases($commits) as firsts
    join query_table($releases) on release = name
    join derived.releases using (name)
    group by firsts.hash
)

select
    case when commit_id >= $first_named then left(hash, $digits) end as hash,
    case when commit_id >= $first_named then subject end as subject,
    epoch(date)::bigint as time,
    person_id as person,
    feature_id as feature,
    on_head::integer as on_head,
    is_merge::integer as is_merge,
    coalesce(is_routine, false)::integer as is_routine,
    (hash in (select hash from raw.commits where body != ''))::integer as has_body,
    coalesce(releases, []) as releases
from query_table($commits)
join staging.commits using (hash)
left join query_table($people) using (person)
left join query_table($features) using (hash)
left join first_releases using (hash)
order by commit_id

-- name: fixes
select commit_id as commit, min(commit_id) over (partition by fix_key) as key, confidence, reason,
    is_security::integer as is_security, advisories
from query_table($fixes)
join query_table($commits) using (hash)
order by commit_id

-- name: files
select path, role, gone_key, former_paths, commits
from query_table($files)
left join derived.paths using (path)
order by file_id

-- name: blame
with written as (
    select path, commit_id, sum(line_count)::bigint as line_count
    from blame
    left join query_table($commits) using (hash)
    group by all
)

select file_id as file, list(commit_id order by commit_id) as commits, list(line_count order by commit_id) as lines
from written
join query_table($files) using (path)
where gone_key is null
group by file_id
order by file_id

-- name: suspects
select fix.commit_id as fix, earlier.commit_id as commit, confidence, is_named
from query_table($suspects) as suspects
join query_table($commits) as fix on fix.hash = suspects.hash
join query_table($commits) as earlier on earlier.hash = earlier_hash
order by fix

-- name: bodies
-- As many bodies as fit into $room bytes. Those of security fixes are taken first, then those of other fixes and of
-- their suspects, and then the rest. Within each group the newest come first.
with wanted as (
    select hash, max(commit_id) as newest_fix
    from (select unnest([hash, earlier_hash]) as hash, hash as fix
        from (select hash from query_table($fixes)) left join query_table($suspects) using (hash))
    join (select hash as fix, commit_id from query_table($commits)) using (fix)
    group by hash
),

written as (
    select
        commit_id, newest_fix, hash in (select hash from query_table($fixes) where is_security) as is_security,
        left(body, $longest) as body, len(body) > $longest as is_cut
    from raw.commits
    join query_table($commits) using (hash)
    left join wanted using (hash)
    where body != ''
)

select commit_id as commit, body, is_cut::integer as is_cut
from written
qualify sum(strlen(body)) over (order by is_security desc, newest_fix desc, commit_id desc) <= $room
order by commit_id

-- name: problems
select kind, path, detail, commit_id as commit
from problems
join query_table($commits) using (hash)
where kind != 'shallow_boundary'
order by commit_id desc, path, kind
