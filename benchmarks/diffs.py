"""What line counts and the layer `diffs` cost, and the speed of `search -G`."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.hunting import fixed_name, size_in_the_ledger
from benchmarks.measure import first_index, medians, output_and_memory, report, report_ratio, seconds
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

_WITHOUT_LINE_COUNTS = """
import contextlib
from gitledger.topics.files.derived import line_counts
line_counts.keep_up = lambda *_: contextlib.nullcontext()
from gitledger.__main__ import main
main()
"""
_FORMATS = ("parquet", "csv")
_PYDRILLER = """
import sys, pydriller
for commit in pydriller.Repository(sys.argv[1]).traverse_commits():
    for file in commit.modified_files:
        for side, lines in file.diff_parsed.items():
            for number, text in lines:
                print(commit.hash, file.new_path, side, number, text)
"""


def line_counts(repo: Path, rounds: int) -> None:
    def without() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return seconds(
                [sys.executable, "-c", _WITHOUT_LINE_COUNTS, "index", "-C", repo, "--db", Path(folder, "db")]
            )

    report_ratio("first index with line counts / without", *medians(rounds, partial(first_index, repo), without))


def diffs(repo: Path, rounds: int) -> None:
    """Build the layer, and search for a name that a fix has in its subject, for a common word and for a class."""
    with_diffs = partial(first_index, repo, "--with", "diffs")
    report_ratio("first index with diffs / without", *medians(rounds, with_diffs, partial(first_index, repo)))
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger(repo, db=Path(folder, "ledger.duckdb"))
        place = "-C", repo, "--db", ledger.path
        _, megabytes = output_and_memory([*GITLEDGER, "index", "--with", "diffs", *place])
        report("peak MB of all its processes together, git aside", megabytes)
        report("MiB that diffs takes in the ledger", size_in_the_ledger(ledger, "raw.changed_lines"))
        for regex in (fixed_name(ledger)[1], r"\<error\>", r"[a-z]+_[0-9]{3}\("):
            commands = [*GITLEDGER, "search", *place, "-G", regex], ["git", "-C", repo, "log", "-M", "-G", regex]
            timers = (partial(seconds, each) for each in commands)
            report_ratio(f"search -G {regex[:24]} / git log -G", *medians(rounds, *timers))


def changed_lines(repo: Path, rounds: int) -> None:
    """Print every changed line, starting with no ledger."""

    def ours(shape: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return seconds(
                [*GITLEDGER, "export", "diff_lines", "--format", shape, "-C", repo, "--db", Path(folder, "db")]
            )

    pydriller = partial(seconds, [sys.executable, "-c", _PYDRILLER, repo])
    *own, theirs = medians(rounds, *(partial(ours, shape) for shape in _FORMATS), pydriller)
    for shape, time in zip(_FORMATS, own, strict=True):
        report_ratio(f"index and diff_lines as {shape} / PyDriller's diff_parsed", time, theirs)
