"""Timing whole commands, and reporting ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.trials import GITLEDGER

Command = Sequence[str | Path]
Timer = Callable[[], float]

IMPORT_DUCKDB = (sys.executable, "-c", "import duckdb")
# The peak of the Python process alone. What the system reports to a parent includes git's.
_WITH_PEAK_MEMORY = """
import atexit, resource, sys
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr))
from gitledger.__main__ import main
main()
"""


def seconds(command: Command) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def medians(rounds: int, *timers: Timer) -> list[float]:
    """Take turns, so that a machine whose speed drifts treats all alike."""
    results = [[timer() for timer in timers] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def peak_megabytes(*arguments: str | Path) -> float:
    """Run gitledger and return the most memory that its own process held."""
    # The shell forks afresh, so the peak does not start at that of this process.
    command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", _WITH_PEAK_MEMORY, *arguments]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)


def first_index(repo: Path, *options: str | Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds([*GITLEDGER, "index", "-C", repo, "--db", Path(folder, "ledger.duckdb"), *options])


def git(repo: Path, *arguments: str | Path) -> str:
    return os.fsdecode(subprocess.check_output(["git", "-C", repo, *arguments]))


def report(what: str, value: float, detail: str = "") -> None:
    print(f"{what:58}{value:8.2f}  {detail}".rstrip(), flush=True)


def report_ratio(what: str, ours: float, theirs: float, unit: str = "s") -> None:
    report(what, ours / theirs, f"({ours:.3g} {unit} / {theirs:.3g} {unit})")
