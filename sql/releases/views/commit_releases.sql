-- commit_releases: One row per commit and series that has shipped it, on all refs.
-- grain: hash, series
-- series: The series of the release.
-- release: The first release of the series, by date, that contains the commit. Pre-releases count.
-- released_at: That release's date.
create view commit_releases as
select hash, series, release, released_at
from (
    select series, release, date as released_at, unnest(generate_series(first_number, last_number)) as number
    from derived.first_shipped
    join (select name as release, date from releases) using (release)
)
join derived.commit_numbers using (number);
