-- Assigns a feature to each commit, on any ref, that changes a source or test file and is not of a type such as chore.
--
-- First votes.sql gives each commit a name: the scope that it declares, or else a scope that other commits declared for
-- the same files, or else the name that path_names.sql derives from its paths. Then this file merges synonyms, applies
-- the aliases from the settings, and moves each stray (a commit with no name, or alone in its group) to the nearest
-- group. All statistics come from HEAD's history, so no other branch can change HEAD's groups.
-- Grouping by which files change together, and following renames, both measured worse.
--
-- An example, which `test_the_worked_example` in tests/features/test_features.py builds from these very lines:
--
--   Subject                     | File                 | Feature | grouped_by | Why
--   feat(auth): add a login     | src/session/login.py | auth    | scope      | It declares the scope.
--   Lock out after five tries   | src/session/login.py | auth    | learnt     | The file's other commit declared auth.
--   feat(headers): parse lists  | src/http/fields.py   | headers | scope      | It declares the scope.
--   fix(headers): keep the case | src/http/fields.py   | headers | scope      | It declares the scope.
--   fix(header): trim values    | src/http/fields.py   | headers | scope      | A synonym: similar name, same file.
--   Add up the prices           | src/cart/totals.py   | cart    | path       | With no scope, the folder counts.
--   Add the tax                 | src/cart/tax.py      | cart    | path       | The same folder.
--   Expire old cookies          | src/session/store.py | auth    | path       | A stray: see below.
--   chore: sort the imports     | src/main.py          |         |            | A chore gets no feature.
--
-- Three of the nine commits change src/session, which is too large a share for one feature. So "Expire old cookies" is
-- first named `store`, after its file. It is alone with that name, so it joins the group that changes its folder most.

-- The aliases from the settings. The target of an alias is also an alias of itself, so it is never merged into a
-- synonym.
create view staging.aliases as
select name, min(alias) as alias
from (select unnest([lower(name), lower(feature)]) as name, lower(feature) as alias from derived.feature_aliases)
group by name;

create macro staging.resolve_alias(feature_name) as
    coalesce((select alias from staging.aliases where name = feature_name), feature_name);

create macro staging.parent_folder(path) as regexp_replace('/' || path, '[^/]*$', '');

-- The features of the given commits, or of all if `hashes` is NULL. The statistics always cover all of HEAD's history.
create macro staging.grouping_of(hashes) as table
with hinted as materialized (
    select rowid as id, *, hash in (select hash from derived.landings) as on_head from derived.feature_hints
),

hinted_files as materialized (select id, on_head, unnest(files, recursive := true) from hinted),

votes as materialized (from staging.votes('hinted', 'hinted_files')),

-- How many commits of each name changed each file.
file_counts as materialized (
    select name, path, count(*) as touch_count
    from hinted_files
    join (select id, name from votes where on_head and name is not null) using (id)
    group by all
),

names as materialized (
    select name, count(*) filter (on_head) as commit_count, count(*) as count_on_all_refs,
        rules.spelling(name) as spelling
    from votes
    where name is not null
    group by name
),

-- Synonyms: a name is merged into one with more commits if the names are similar and their commits change the same
-- files.
similar_names as materialized (
    select a.name, b.name as other from names as a join names as b using (spelling) where a.name != b.name
    union
    select unnest([short.name, long.name]), unnest([long.name, short.name])
    from (from names where rules.is_short(name)) as short
    join names as long on left(short.name, 1) = left(long.name, 1) and rules.abbreviates(short.name, long.name)
    union  -- A package's name may start with the project's, so `stream` is similar to `tokio-stream`.
    select unnest([short.name, long.name]), unnest([long.name, short.name])
    from names as short
    join names as long on short.name = regexp_extract(long.name, '^[a-z\d]+-(.+)', 1)
),

-- The cosine similarity of two names is the dot product of their unit vectors of commit counts by file.
lengths as (select name, sqrt(sum(touch_count ^ 2)) as length from file_counts group by name),

unit_vectors as materialized (
    select name, other, path, touch_count / length as part
    from similar_names join file_counts using (name) join lengths using (name)
),

synonym_pairs as (
    select own.name, own.other
    from unit_vectors as own
    join unit_vectors as others on others.name = own.other and others.other = own.name and others.path = own.path
    group by all
    having round(sum(own.part * others.part), 9) >= rules.least_similarity_of_synonyms()
),

best_synonyms as materialized (
    select own.name, arg_max(others.name, (others.commit_count, others.name)) as synonym
    from synonym_pairs
    join names as own using (name)
    join names as others on others.name = other
    group by own.name, own.commit_count
    having max((others.commit_count, others.name)) > (own.commit_count, own.name)
),

usual_names as (
    select names.name, coalesce(further.synonym, best_synonyms.synonym, names.name) as usual_name
    from names
    left join best_synonyms using (name)
    left join best_synonyms as further on further.name = best_synonyms.synonym
),

features_of_names as materialized (
    select usual_names.name, coalesce(own.alias, usual.alias, usual_name) as feature
    from usual_names
    left join staging.aliases as own using (name)
    left join staging.aliases as usual on usual.name = usual_name
),

-- Strays: a commit joins the nearest group if it has no name, or if it is the only one with its name and that name is
-- neither a deliberate scope nor an alias.
sizes as materialized (
    select feature, sum(commit_count) as commit_count, sum(count_on_all_refs) as count_on_all_refs
    from names
    join features_of_names using (name)
    group by feature
),

members as materialized (
    select
        *,
        case when on_head then commit_count else count_on_all_refs end as group_size,
        feature is null or group_size = 1 and not is_deliberate and feature not in (select name from staging.aliases)
            as is_stray
    from votes
    left join features_of_names using (name)
    left join sizes using (feature)
    where staging.is_among(hash, hashes)
),

groups as (from sizes where commit_count > 1),

stray_touches as materialized (select id, path from hinted_files semi join (from members where is_stray) using (id)),

-- Each group's share of the changes to a place, which is either a file or the folder that contains it.
neighbours as (
    select place, feature, sum(touch_count) / sum(sum(touch_count)) over (partition by place) as share
    from (select *, unnest([path, staging.parent_folder(path)]) as place from file_counts)
    join features_of_names using (name)
    semi join groups using (feature)
    where place in (select unnest([path, staging.parent_folder(path)]) from stray_touches)
    group by place, feature
),

-- A stray's nearest group is the one with the largest share of its files, or else of their folders.
nearest as (
    select id, arg_min(feature, (-file_score, -score, feature)) as feature
    from (
        select
            id,
            feature,
            round(sum(share), 9) as score,
            round(coalesce(sum(share) filter (place = path), 0), 9) as file_score
        from (select *, unnest([path, staging.parent_folder(path)]) as place from stray_touches)
        join neighbours using (place)
        group by id, feature
    )
    group by id
),

-- If a commit has neither a name nor a nearest group, the largest group is the best guess. A young history may have no
-- group yet, and then the file's name is used.
last_resorts as (
    select
        id,
        coalesce(
            (select arg_min(feature, (-commit_count, feature)) from groups),
            min(regexp_replace(rules.stem(parse_filename(path)), '{python: features.hints.BRACKET}', '', 'g'))
        ) as feature
    from stray_touches
    group by id
)

select
    hash,
    type,
    scope,
    coalesce(nearest.feature, members.feature, last_resorts.feature) as feature,
    case when nearest.feature is null then grouped_by else 'path' end as grouped_by,
    name as first_name,
    on_head
from members
left join nearest using (id)
left join last_resorts using (id);

create view staging.grouping as from staging.grouping_of(null);
