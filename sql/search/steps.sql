-- One row for each document and each term or exact phrase of the text that it contains. An exact phrase has no weight.
-- `documents` is the name of a table with the columns key and written (the document's text).
create macro staging.term_hits(documents, text) as table
with prepared as materialized (
    select key, written, rules.searchable(written) as searchable from query_table(documents)
)

select
    key, term, weight, strlen(written) as length,
    case when weight is null then 1 else rules.occurrences(written, searchable, term) end as occurrences
from prepared
join (from rules.search_terms(text) union all select unnest(rules.exact_phrases(text)), null)
    on contains(searchable, term)
where weight is not null or rules.has_phrase(searchable, term);

-- The BM25 relevance of each document that has a hit. `hits` is the name of a table with rows of staging.term_hits.
create macro staging.relevances(hits, document_count, mean_length) as table
with found as materialized (from query_table(hits) where occurrences > 0),

holders as (select term, weight, count(*) as holder_count from found group by term, weight)

select
    key,
    sum(coalesce(found.weight, 1) * rules.relevance(occurrences, length / mean_length, holder_count, document_count))
        as relevance,
    arg_max(found.term, (len(found.term), found.term)) filter (found.weight is null) as phrase,
    (list(found.term order by holder_count, found.term) filter (found.weight is not null))[:3] as rarest_terms
from found
join holders on holders.term = found.term and holders.weight is not distinct from found.weight
group by key;

create macro staging.matching_documents(documents, text) as table
with hits as materialized (from staging.term_hits(documents, text))

from staging.relevances(
    'hits', (select count(*) from query_table(documents)), (select avg(strlen(written)) from query_table(documents))
);

-- The commits whose messages match a text, with their scores. `commits` is the name of a table with the column hash.
-- The subject counts twice. A commit whose hash is in the text ranks first, and one with an exact phrase next.
create macro staging.ranked_commits(commits, text) as table
with documents as not materialized (
    select hash as key, concat_ws(chr(10), subject, subject, body) as written
    from raw.commits
    semi join query_table(commits) using (hash)
),

named as (
    select hash
    from query_table(commits)
    join (select unnest(regexp_extract_all(lower(text), '{python: messages.citations.COMMIT_HASH}')) as prefix)
        on left(hash, 7) = prefix[:7]
    where starts_with(hash, prefix)
),

weighed as materialized (
    select
        hash, rank, category,
        case when hash in (from named) then 2 when phrase is not null then 1 else 0 end as exactness,
        coalesce(relevance, 1) * rules.commit_boost(is_merge, is_routine, category) as relevance
    from (select key as hash, relevance, phrase from staging.matching_documents('documents', text))
    full join (select distinct hash from named) using (hash)
    join staging.commits using (hash)
    join staging.verdicts using (hash)
)

select *, round(relevance + exactness * max(relevance) over (), 6) as score from weighed;

-- The commits that a search covers. Without a range they are HEAD's.
create macro staging.searched_commits(since, until, hashes, person, place, is_glob) as table
select hash, rank, is_merge
from staging.commits_in_window(since, until, hashes, person)
where (hashes::varchar[] is not null or hash in (select hash from derived.landings))
    and (place::varchar is null or hash in (select hash from staging.changes_at(place::varchar, is_glob)));
