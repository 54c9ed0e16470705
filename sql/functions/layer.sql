-- Files of every role are stored, because which are generated or vendored depends on settings that may change later.
create table raw.function_changes (
    hash varchar,
    path varchar,
    name varchar,
    change varchar,
    additions integer,
    deletions integer,
    start_line integer,
    line_count integer,
    complexity integer
);
