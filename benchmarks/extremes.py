"""Histories of unusual size or shape. Each part makes its own repositories."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import medians, peak_megabytes, report, report_ratio
from benchmarks.repositories import fast_import, generate_long, import_commit
from benchmarks.trials import view_names
from gitledger import Ledger


def million(_repo: Path, _rounds: int) -> None:
    """Index a million commits, and compute each view with all its columns while DuckDB may use 2 GB."""
    with tempfile.TemporaryDirectory() as folder:
        repo = generate_long(Path(folder, "repo"), 1_000_000)
        report("peak MB of a first index of a million commits", peak_megabytes("index", "-C", repo))
        with Ledger(repo).connect() as connection:
            connection.execute(f"set memory_limit = '2GB'; set temp_directory = '{folder}/spill'")
            for name in view_names(connection):
                started = time.perf_counter()
                connection.execute(f"select sum(hash(each_row)) from {name} as each_row").fetchall()
                report(f"seconds for view {name} under a cap of 2 GB", time.perf_counter() - started)


def growth(_repo: Path, rounds: int) -> None:
    """Index shapes that tempt quadratic work, and read the view at risk. Linear work gives at most 10."""
    for shape, view in (
        (_subtree_of_empty_files, "files"),
        (_reverts_of_one_subject, "fix_links"),
        (_open_quote, "fixes"),
    ):
        with tempfile.TemporaryDirectory() as folder:
            repos = [fast_import(Path(folder, str(size)), shape(size)) for size in (10_000, 1000)]
            times = medians(rounds, *(partial(_index_and_read, repo, view) for repo in repos))
            report_ratio(f"{shape.__name__.replace('_', ' ').strip()}: 10,000 / 1,000", *times)


def _index_and_read(repo: Path, view: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with Ledger(repo, db=Path(folder, "ledger.duckdb")).connect() as connection:
            connection.execute(f"create temp table result as from {view}").fetchall()
        return time.perf_counter() - started


def _subtree_of_empty_files(size: int) -> Iterator[str]:
    names = [f"package{number}/__init__.py" for number in range(size)]
    yield import_commit(1, "Start the library", dict.fromkeys(names, ""))
    yield "reset refs/heads/main\n"
    yield import_commit(2, "Start the program", {"main.py": "pass\n"})
    yield import_commit(3, "Merge the library", {f"lib/{name}": "" for name in names}, (2, 1))


def _reverts_of_one_subject(size: int) -> Iterator[str]:
    for number in range(1, 2 * size + 1):
        yield import_commit(number, "Try it" if number % 2 else 'Revert "Try it"', {"a.c": f"int a = {number};\n"})


def _open_quote(size: int) -> Iterator[str]:
    line = 'text = "' + '\\"' * 3 * size + "\n"
    yield import_commit(1, "Start", {"a.c": line})
    yield import_commit(2, "Indent", {"a.c": f"    {line}"})
