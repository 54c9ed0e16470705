-- For each record and rank, the entity that the record's id stood for from that rank on (meant_key).
--
-- A tracker may renumber its records and give an old id to another task. Say that id 7 was "Export as Parquet" and is
-- now "Rework the index", while the export has become id 9. The early commits that name 7 then belong to 9. So a
-- version whose title is unlike the record's last title stands for the entity that has that title now, if there is one.
create view staging.record_id_meanings as
with titled as materialized (
    select entity_key, rank, title, arg_max(title, (rank, hash)) over (partition by entity_key) as last_title
    from (select entity_key, hash, path, place from derived.entity_steps where place != '')
    join raw.entity_versions using (hash, path, place)
    join derived.commits using (hash)
),

compared as (
    select *, rules.word_stems(title) as words, rules.word_stems(last_title) as last_words
    from (select distinct title, last_title from titled where title != last_title)
),

unlike as (
    select title, last_title
    from compared
    where rules.similarity(len(list_intersect(words, last_words)), len(words), len(last_words)) is null
),

holders as (
    select title, arg_max(entity_key, (is_at_head, entity_key)) as holder
    from staging.entities
    where place != ''
    group by title
),

meant as materialized (
    select entity_key, rank, min(case when unlike.title is null then entity_key else holder end) as meant_key
    from titled
    left join unlike using (title, last_title)
    left join holders using (title)
    group by entity_key, rank
)

-- The first meaning of an id also holds shortly before the record's first commit. Before that, it is unknown.
from meant
union all
select entity_key, unnest([0, min(rank) - rules.ranks_of_grace()]), unnest([null, arg_min_null(meant_key, rank)])
from meant
group by entity_key;

-- Replaces the entity_key in each row by the entity that its id stood for at the time of the row's commit. `ties` names
-- a table with the columns entity_key and hash, and `id_meanings` a table like staging.record_id_meanings.
create macro staging.follow_renumbering(ties, id_meanings) as table
select distinct on (entity_key, hash) *
from (
    select tie.* replace (case when title.rank is null then tie.entity_key else meant_key end as entity_key)
    from query_table(ties) as tie
    join derived.commits as tied using (hash)
    asof left join query_table(id_meanings) as title on title.entity_key = tie.entity_key and tied.rank >= title.rank
) as moved
where entity_key is not null
order by entity_key, hash, moved desc;
