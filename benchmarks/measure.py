"""Timing whole commands, and reporting ratios."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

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
_USAGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
_PEAK_UNITS_IN_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def seconds(command: Command) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


class Usage(NamedTuple):
    """The CPU seconds of a command with all that it starts, and the peak of the largest among those processes."""

    cpu: float
    megabytes: float


def usage(command: Command) -> Usage:
    # A small process in between keeps the peak from starting at that of this one.
    cpu, peak = subprocess.check_output([sys.executable, "-c", _USAGE, *command]).split()
    return Usage(float(cpu), int(peak) / _PEAK_UNITS_IN_A_MEGABYTE)


def cpu_so_far() -> float:
    """Return the CPU seconds of this process, and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def medians(rounds: int, *timers: Timer) -> list[float]:
    """Take turns, so that a machine whose speed drifts treats all alike."""
    results = [[timer() for timer in timers] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def peak_megabytes(*arguments: str | Path) -> float:
    """Run gitledger and return the most memory that its own process held."""
    # The shell forks afresh, so the peak does not start at that of this process.
    command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", _WITH_PEAK_MEMORY, *arguments]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / _PEAK_UNITS_IN_A_MEGABYTE


def output_and_memory(command: Command) -> tuple[str, float]:
    """Return what a command prints, and the most megabytes that it and its workers hold together, git aside."""
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(each.memory_info().rss for each in family if each.name() != "git"))
            time.sleep(0.05)
        return process.stdout.read(), peak / 2**20


def first_index(repo: Path, *options: str | Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds([*GITLEDGER, "index", "-C", repo, "--db", Path(folder, "ledger.duckdb"), *options])


def git(repo: Path, *arguments: str | Path) -> str:
    return os.fsdecode(subprocess.check_output(["git", "-C", repo, *arguments]))


def report(what: str, value: float, detail: str = "") -> None:
    print(f"{what:58}{value:8.2f}  {detail}".rstrip(), flush=True)


def report_ratio(what: str, ours: float, theirs: float, unit: str = "s") -> None:
    report(what, ours / theirs, f"({ours:.3g} {unit} / {theirs:.3g} {unit})")
