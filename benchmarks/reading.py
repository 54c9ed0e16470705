"""Reading a current ledger: start-up, questions, the views and export."""

import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.measure import IMPORT_DUCKDB, medians, peak_megabytes, report_ratio, seconds
from benchmarks.trials import GITLEDGER, view_names
from gitledger import Ledger


def startup(repo: Path, rounds: int) -> None:
    with Ledger(repo).connect() as connection:
        busiest = connection.sql("select mode(entity_id) from entity_timeline").fetchall()[0][0]
    trivial = partial(seconds, [*GITLEDGER, "sql", "-C", repo, "select 1"])
    ratio = medians(5 * rounds, trivial, partial(seconds, IMPORT_DUCKDB))
    report_ratio('sql "select 1" / import duckdb', *ratio)
    if busiest:
        for what, arguments in {
            "history ID": ["history", busiest],
            "show ID": ["show", busiest],
            "board": ["board"],
        }.items():
            asked = partial(seconds, [*GITLEDGER, *arguments, "-C", repo])
            report_ratio(f'{what} / sql "select 1"', *medians(5 * rounds, asked, trivial))


def questions(repo: Path, rounds: int) -> None:
    """Time whole commands: on the newest fix, the busiest file, and git's release v2.45.0 or else the newest."""
    with Ledger(repo).connect() as connection:
        [(fix, path, release)] = connection.sql("""select
            (select arg_max(hash, date) from fixes where on_head),
            (select arg_max(path, commit_count) from hotspots),
            (select arg_max(name, (name = 'v2.45.0', date)) from releases)""").fetchall()
    trivial = partial(seconds, [*GITLEDGER, "sql", "-C", repo, "select 1"])
    for arguments in [("show", fix), ("show", path), ("fixes", "--limit", "20"), ("notes", release)]:
        if all(arguments):
            asked = partial(seconds, [*GITLEDGER, *arguments, "-C", repo])
            report_ratio(f'{" ".join(arguments)[:30]} / sql "select 1"', *medians(3 * rounds, asked, trivial))


def views(repo: Path, rounds: int) -> None:
    """Compute each view whole, every column of it, on a new connection."""
    ledger = Ledger(repo)

    def compute(view: str) -> float:
        started = time.perf_counter()
        with ledger.connect() as connection:
            connection.execute(f"create temp table result as from {view}").fetchall()
        return time.perf_counter() - started

    with ledger.connect() as connection:
        names = view_names(connection)
    log = partial(seconds, ["git", "-C", repo, "log"])
    for name in names:
        report_ratio(f"view {name} / git log", *medians(rounds, partial(compute, name), log))


def export(repo: Path, _rounds: int) -> None:
    query = "select range, md5(range::varchar), to_timestamp(range), ['a', 'b'], repeat('text ', 20) from range({})"
    with tempfile.TemporaryDirectory() as folder:
        for extension in ("csv", "jsonl", "parquet"):
            target = ("-o", Path(folder, f"rows.{extension}"))
            many, few = (
                peak_megabytes("export", "-C", repo, "--query", query.format(rows), *target) for rows in (10**6, 10**5)
            )
            report_ratio(f"memory for a million rows / 100,000, as {extension}", many, few, "MB")
