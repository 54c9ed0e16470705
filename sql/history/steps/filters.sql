-- The filters that commands and updates share. A NULL leaves nothing out.
create macro staging.is_among(value, wanted) as
    wanted::varchar[] is null or value in (select unnest(wanted::varchar[]));

-- `c` is a row with date, author and author_email. A workspace's data set uses this too.
create macro staging.is_in_window(c, since, until, person) as
    (since::timestamptz is null or c.date >= since::timestamptz)
    and (until::timestamptz is null or c.date <= until::timestamptz)
    and (person::varchar is null
        or contains(lower(concat(c.author, ' <', c.author_email, '>')), lower(person::varchar)));
