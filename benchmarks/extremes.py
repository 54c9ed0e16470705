"""A history of unusual size."""

import tempfile
import time
from pathlib import Path

from benchmarks.measure import peak_megabytes, report
from benchmarks.repositories import generate_long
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
