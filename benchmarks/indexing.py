"""The first index: beside git and other tools, small, large, resumed, and with entities."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.agreement import disagreements
from benchmarks.measure import (
    IMPORT_DUCKDB,
    first_index,
    medians,
    output_and_memory,
    peak_megabytes,
    report,
    report_ratio,
    seconds,
)
from benchmarks.repositories import commit_count, generate, scratch_copy
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

_RIVALS = {
    "PyDriller": """
import sys, pydriller
for commit in pydriller.Repository(sys.argv[1]).traverse_commits():
    [(file.new_path, file.added_lines, file.deleted_lines) for file in commit.modified_files]
""",
    "Perceval": """
import sys, tempfile
from perceval.backends.core.git import Git
with tempfile.TemporaryDirectory() as folder:
    for commit in Git(sys.argv[1], folder + "/clone").fetch():
        commit["data"]["files"]
""",
}


def agreement(repo: Path, _rounds: int) -> None:
    ledger = Ledger(repo)
    ledger.update()
    found = disagreements(ledger)
    report("rows on which git and the ledger disagree", len(found), "; ".join(found[:3]))


def index(repo: Path, rounds: int) -> None:
    log = ["git", "-C", repo, "log", "--all", "--raw", "--numstat", "-M"]
    ours, theirs = medians(rounds, lambda: first_index(repo), lambda: seconds(log))
    report_ratio("first index / git log --raw --numstat -M", ours, theirs)


def steps(repo: Path, _rounds: int) -> None:
    """Print the CPU of each step of one first index, and the most memory that its Python processes hold together."""
    log = seconds(["git", "-C", repo, "log", "--all", "--raw", "--numstat", "-M"])
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.steps", "index", "-C", repo, "--db", Path(folder, "ledger.duckdb")]
        output, megabytes = output_and_memory(command)
    used = json.loads(output.splitlines()[-1])
    for step, cpu in used.items():
        report(f"CPU seconds: {step}", cpu)
    own = sum(cpu for step, cpu in used.items() if step not in ("git", "workers"))
    report_ratio("CPU of the command's own process / git log", own, log)
    report("peak MB of all its processes together, git aside", megabytes)


def small(_repo: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repo = generate(Path(folder, "repo"), 30)
        first_index(repo)  # It leaves the blank ledger in the cache.
        ratio = medians(5 * rounds, partial(first_index, repo), partial(seconds, IMPORT_DUCKDB))
        report_ratio("first index of 30 commits / import duckdb", *ratio)


def resume(repo: Path, rounds: int) -> None:
    """Kill a first index at three quarters of the time that a whole one has just taken."""
    samples = []
    for _ in range(rounds):
        whole = first_index(repo)
        with tempfile.TemporaryDirectory() as folder:
            command = [*GITLEDGER, "index", "-C", repo, "--db", Path(folder, "ledger.duckdb")]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
                time.sleep(0.75 * whole)
                os.killpg(process.pid, signal.SIGKILL)
            samples.append((seconds(command), whole))
    report_ratio("rerun after a kill at 75% / first index", *map(statistics.median, zip(*samples, strict=True)))


def rivals(repo: Path, rounds: int) -> None:
    timers = [partial(seconds, [sys.executable, "-c", script, repo]) for script in _RIVALS.values()]
    ours, *others = medians(rounds, partial(first_index, repo), *timers)
    for name, theirs in zip(_RIVALS, others, strict=True):
        report_ratio(f"{name} / first index", theirs, ours)


def scale(repo: Path, _rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tenth = scratch_copy(repo, Path(folder, "tenth"), share=0.1)
        results = []
        for number, each in enumerate((repo, tenth)):
            started = time.perf_counter()
            megabytes = peak_megabytes("index", "-C", each, "--db", Path(folder, f"{number}.duckdb"))
            results.append((commit_count(each), time.perf_counter() - started, megabytes))
    for what, unit, whole, part in zip(("size", "time", "memory"), ("commits", "s", "MB"), *results, strict=True):
        report_ratio(f"{what} of the whole / of its first tenth", whole, part, unit)
