"""The deep layers: how right and how fast they are. Each part has a ledger of its own, so the others stay shallow."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks import trials
from benchmarks.blame import git_blame, our_blame
from benchmarks.daemon import importing_at_rest, until_readable
from benchmarks.functions import compare_with_ast, compare_with_lizard
from benchmarks.measure import first_index, git, medians, peak_megabytes, report, report_ratio, seconds, usage
from benchmarks.patches import try_patches
from benchmarks.repositories import scratch_copy
from gitledger import Ledger

_MOST_FILES_BLAMED = 1000
_SAMPLED_FILES = 100
_SAMPLED_FIXES = 300
_CAP_IN_KILOBYTES = 2_000_000
_PYDRILLER = """
import sys, pydriller
for commit in pydriller.Repository(sys.argv[1]).traverse_commits():
    [file.changed_methods for file in commit.modified_files]
"""
_SUSPECTS = """
select blame_rank, is_named, max(blame_rank) over (partition by hash) = 1
from bug_origins
qualify bool_or(is_named) over (partition by hash)
"""


def blame(repo: Path, rounds: int) -> None:
    """Compare with `git blame` of every text file at HEAD, or where that would take an hour, of a random hundred."""
    with _ledger_with(repo, "lines") as ledger:
        ours = our_blame(ledger)
    is_sample = len(ours) > _MOST_FILES_BLAMED
    paths = random.Random(0).sample(sorted(ours), _SAMPLED_FILES) if is_sample else sorted(ours)
    started = time.perf_counter()
    theirs = git_blame(repo, paths)
    blaming = time.perf_counter() - started
    same = sum(a == b for path in paths for a, b in zip(ours[path], theirs[path], strict=True))
    total = sum(map(len, theirs.values()))
    report("percent of lines that agree with git blame", 100 * same / total, f"({total:,} in {len(paths):,} files)")
    if not is_sample:
        [indexing] = medians(rounds, partial(first_index, repo, "--with", "lines"))
        report_ratio("first index with lines / git blame of every file", indexing, blaming)


def lines(repo: Path, rounds: int) -> None:
    peaks = []

    def index() -> float:
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            peaks.append(peak_megabytes("index", "-C", repo, "--db", Path(folder, "ledger.duckdb"), "--with", "lines"))
            return time.perf_counter() - started

    log = partial(seconds, ["git", "-C", repo, "log", "--all", "--raw", "--numstat", "-M"])
    report_ratio("first index with lines / git log --raw --numstat -M", *medians(rounds, index, log))
    report("its peak memory in MB", max(peaks))


def lines_latency(repo: Path, rounds: int) -> None:
    """Commit to a new file, to one with the median number of changes, and to the one with the most."""
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger(copy := scratch_copy(repo, Path(folder, "repo")))
        ledger.update(layers=["lines"])
        with ledger.connect() as connection:
            query = "select current_path from file_history where current_path in (select path from blame) "
            paths = [path for (path,) in connection.sql(query + "group by 1 order by count(*), 1").fetchall()]
        with trials.watching(copy) as daemon:
            for kind, path in (("new", None), ("median", paths[len(paths) // 2]), ("busiest", paths[-1])):
                content = git(copy, "show", f"HEAD:{path}").encode(errors="surrogateescape") if path else b""
                (copy / (path or "probe.c")).parent.mkdir(parents=True, exist_ok=True)
                commit = partial(until_readable, daemon, copy, name=path or "probe.c", before=content)
                samples = [(commit(number), importing_at_rest()) for number in range(10 * rounds)]
                ratio = map(statistics.median, zip(*samples, strict=True))
                report_ratio(f"commit to a {kind} file, with lines / import duckdb", *ratio)


def affected(repo: Path, rounds: int) -> None:
    """Time `show` of the newest security fix, and export all of `affected_releases` under a cap on memory."""
    with _ledger_with(repo, "lines") as ledger:
        with ledger.connect() as connection:
            [(fix,)] = connection.sql("select arg_max(hash, (is_security, date)) from fixes where on_head").fetchall()
        place = ("-C", repo, "--db", ledger.path)
        timers = (partial(seconds, [*trials.GITLEDGER, *each, *place]) for each in (("show", fix), ("sql", "select 1")))
        report_ratio('show of a security fix, with lines / sql "select 1"', *medians(5 * rounds, *timers))
        target = ("--query", "from affected_releases", "-o", ledger.path.with_name("affected.parquet"))
        used = usage(
            ["sh", "-c", f'ulimit -v {_CAP_IN_KILOBYTES}; "$@"', "sh", *trials.GITLEDGER, "export", *target, *place]
        )
        report("peak MB of an export of affected_releases under 2 GB", used.megabytes, f"({used.cpu:.1f} s of CPU)")


def suspects(repo: Path, _rounds: int) -> None:
    """Hold the suspects that the lines give against the commits that the messages blame."""
    with _ledger_with(repo, "lines") as ledger, ledger.connect() as connection:
        rows = connection.sql(_SUSPECTS).fetchall()
    groups = {
        "the first suspect": [is_named for rank, is_named, _ in rows if rank == 1],
        "the first, if it is alone": [is_named for rank, is_named, is_alone in rows if rank == 1 and is_alone],
        "the first of several": [is_named for rank, is_named, is_alone in rows if rank == 1 and not is_alone],
        "the others": [is_named for rank, is_named, _ in rows if (rank or 0) > 1],
    }
    for name, hits in groups.items():
        if hits:
            report(f"precision of {name}", statistics.mean(hits), f"({sum(hits):,} of {len(hits):,})")
    if named := sum(is_named for _, is_named, _ in rows):
        first = groups["the first suspect"]
        report("F1 of the first suspect", 2 * sum(first) / (len(first) + named), f"({named:,} named commits)")


def patches(repo: Path, _rounds: int) -> None:
    output = subprocess.check_output([*trials.GITLEDGER, "fixes", "-C", repo, "--patch", "--format", "json"])
    fixes = json.loads(output)
    sample = random.Random(0).sample(fixes, min(len(fixes), _SAMPLED_FIXES))
    successes = Counter[str]()
    for fix in sample:
        successes.update({what: int(holds) for what, holds in try_patches(repo, fix).items()})
    for what, count in successes.items():
        report(f"percent of fixes: {what}", 100 * count / len(sample), f"({count} of {len(sample)})")


def functions(repo: Path, rounds: int) -> None:
    theirs = partial(seconds, [sys.executable, "-c", _PYDRILLER, repo])
    ratio = medians(rounds, theirs, partial(first_index, repo, "--with", "functions"))
    report_ratio("PyDriller's changed_methods / first index with functions", *ratio)


def functions_ast(repo: Path, _rounds: int) -> None:
    with _ledger_with(repo, "functions") as ledger:
        same, total = compare_with_ast(ledger)
    if total:
        report(
            "percent of added and deleted functions that ast confirms", 100 * same / total, f"({same:,} of {total:,})"
        )


def complexity(repo: Path, _rounds: int) -> None:
    with _ledger_with(repo, "functions") as ledger:
        by_language = compare_with_lizard(ledger)
    for language, pairs in by_language.items():
        differing = [f"{place} {ours} for {theirs}" for place, ours, theirs in pairs if ours != theirs]
        detail = f"(of {len(pairs):,}) {'; '.join(differing[:: len(differing) // 5 + 1])}"
        report(
            f"percent of .{language} functions as complex as for lizard",
            100 - 100 * len(differing) / len(pairs),
            detail,
        )


@contextmanager
def _ledger_with(repo: Path, layer: str) -> Iterator[Ledger]:
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger(repo, db=Path(folder, "ledger.duckdb"))
        ledger.update(layers=[layer])
        yield ledger
