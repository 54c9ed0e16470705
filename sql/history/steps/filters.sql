-- The filters that commands and updates share. A filter whose argument is NULL lets every row through.
create macro staging.is_among(value, wanted) as
    wanted::varchar[] is null or value in (select unnest(wanted::varchar[]));

-- Whether a commit passes the filters on date and author. `c` is a row with the columns date, author and author_email.
-- The data set of a workspace uses this macro too.
create macro staging.is_in_window(c, since, until, person) as
    (since::timestamptz is null or c.date >= since::timestamptz)
    and (until::timestamptz is null or c.date <= until::timestamptz)
    and (person::varchar is null
        or contains(lower(concat(c.author, ' <', c.author_email, '>')), lower(person::varchar)));
