-- It has the files of every role, because the settings decide which are generated or vendored.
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
