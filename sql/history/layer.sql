-- Names are stored as the commit has them, before the mailmap is applied. A byte that is not UTF-8 is stored as U+FFFD
-- followed by the byte's value in brackets. Times are seconds since the epoch.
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
    wrapped_subject varchar,  -- The first paragraph with its line breaks, if it has several lines.
    body varchar
);

create table raw.trailers (hash varchar, key varchar, value varchar);
