"""The first index: beside git and other tools, at ten times the size, and with entities."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.agreement import disagreements
from benchmarks.measure import first_index, git, medians, peak_megabytes, report, report_ratio, seconds
from benchmarks.repositories import commit_count, scratch_copy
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


def entities(repo: Path, rounds: int) -> None:
    with Ledger(repo).connect() as connection:
        paths = [path for (path,) in connection.sql("select path from entities").fetchall()]
    if paths:
        ours, theirs = medians(rounds, lambda: first_index(repo), lambda: _follow_each(repo, paths))
        report_ratio("git log --follow and git show / first index", theirs, ours)
        return
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as settings:
        print('entities.exclude = ["*"]', file=settings, flush=True)
        timers = lambda: first_index(repo), lambda: first_index(repo, "--config", settings.name)
        report_ratio("first index with entities / with all excluded", *medians(rounds, *timers))


def _follow_each(repo: Path, paths: list[str]) -> float:
    started = time.perf_counter()
    for path in paths:
        fields = git(repo, "log", "--follow", "--name-only", "-z", "--format=%H", "--", path).split("\0")
        for commit, name in zip(fields[::2], fields[1::2], strict=False):
            subprocess.run(["git", "-C", repo, "show", f"{commit}:{name.strip()}"], capture_output=True)
    return time.perf_counter() - started
