-- Names are as written, before the mailmap, with a byte that is not UTF-8 as U+FFFD and its value in brackets.
-- Times are seconds since the epoch.
create table raw.commits (
    hash varchar,
    parents varchar[],
    author_time bigint,
    utc_offset_minutes integer,
    author varchar,
    author_email varchar,
    commit_time bigint,
    committer varchar,
    committer_email varchar,
    subject varchar,
    wrapped_subject varchar,  -- The first paragraph, if the subject joins several lines of it.
    body varchar
);

create table raw.trailers (hash varchar, key varchar, value varchar);
