"""The daemon: how soon a commit can be read, what idling costs, and the long trials."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb
import psutil

from benchmarks import trials
from benchmarks.measure import IMPORT_DUCKDB, cpu_so_far, git, medians, report, report_ratio, seconds, usage
from benchmarks.repositories import scratch_copy
from gitledger import Ledger

_IDLE_SECONDS = 35


def latency(repo: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tenth = scratch_copy(repo, Path(folder, "tenth"), share=0.1)
        with trials.watching(repo) as daemon, trials.watching(tenth) as other:
            samples = [
                (until_readable(daemon, repo, number), until_readable(other, tenth, number), importing_at_rest())
                for number in range(10 * rounds)
            ]
            whole, part, importing = map(statistics.median, zip(*samples, strict=True))
            report_ratio("commit to readable verdict / import duckdb", whole, importing)
            report_ratio("commit to readable verdict / the same on the first tenth", whole, part)
            process = psutil.Process(daemon.pid)
            time.sleep(2)
            before = sum(process.cpu_times()[:4])
            time.sleep(_IDLE_SECONDS)
            report("idle, in percent of a core", 100 * (sum(process.cpu_times()[:4]) - before) / _IDLE_SECONDS)


def update(repo: Path, rounds: int) -> None:
    """Take the CPU of an update of one commit in this process, with that of its git."""
    ledger = Ledger(repo)
    ledger.update()

    def one_commit() -> float:
        trials.commit_file(repo, "probe.c", f"Mend probe {time.time_ns()}")
        before = cpu_so_far()
        assert ledger.update().commits_added == 1
        return cpu_so_far() - before

    one_commit()
    ratio = medians(5 * rounds, one_commit, lambda: usage(IMPORT_DUCKDB).cpu)
    report_ratio("CPU of a one-commit update / of import duckdb", *ratio)


def endurance(_repo: Path, _rounds: int) -> None:
    """Run the long trials. They make their own repositories, and fail loudly."""
    with tempfile.TemporaryDirectory() as folder:
        report("states seen in 1,000 reads, all whole", trials.read_while_commits_stream_in(Path(folder, "read"), 1000))
        trials.kill_at_random_moments(Path(folder, "kill"), 100)
        print("the ledger was whole after each of 100 kills, and every event was delivered in order")
        for what, ratio in trials.grow_by_single_commits(Path(folder, "grow"), 2000).items():
            report(f"growth over 2,000 updates: {what}", ratio)


def until_readable(
    daemon: subprocess.Popen[str], repo: Path, number: int, name: str = "probe.c", before: bytes = b""
) -> float:
    path = Ledger(repo).path
    published = path.readlink()
    trials.commit_file(repo, name, f"Mend probe {number}", before)
    started, commit = time.perf_counter(), git(repo, "rev-parse", "HEAD").strip()
    while path.readlink() == published:
        time.sleep(0.002)
    with duckdb.connect(path, read_only=True) as connection:
        verdict = "select subject, category from commits join classifications using (hash) where hash = ?"
        assert connection.execute(verdict, [commit]).fetchall()
    waited = time.perf_counter() - started
    trials.next_update(daemon)  # Unread, its lines would fill their pipe.
    return waited


def importing_at_rest() -> float:
    """Time the import once the daemons have finished, because their work would slow it and flatter the ratio."""
    time.sleep(0.3)
    return seconds(IMPORT_DUCKDB)
