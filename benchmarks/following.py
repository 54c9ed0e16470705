"""Following a ledger from another system: a command for each event, exports of what changed, and a new work tree."""

import shlex
import statistics
import tempfile
import time
from functools import partial
from os import mkfifo
from pathlib import Path

from benchmarks import trials
from benchmarks.daemon import importing_at_rest
from benchmarks.measure import git, medians, report_ratio, seconds, usage
from benchmarks.trials import GITLEDGER
from gitledger import Ledger


def delivery(repo: Path, rounds: int) -> None:
    """Time from the end of `git commit` until the command of `--exec` has begun, which it shows by opening a pipe."""
    (ledger := Ledger(repo)).update()
    (ledger.store.folder / "delivered.json").unlink(missing_ok=True)  # Else the events of other parts would come first.
    with tempfile.TemporaryDirectory() as folder:
        mkfifo(pipe := Path(folder, "pipe"))

        def until_started() -> float:
            trials.commit_file(repo, "probe.c", f"Mend probe {time.time_ns()}")
            started = time.perf_counter()
            with pipe.open() as events:
                waited = time.perf_counter() - started
                assert git(repo, "rev-parse", "HEAD").strip() in events.read()
            trials.next_update(daemon)  # Unread, its lines would fill their pipe.
            return waited

        with trials.watching(repo, "--exec", f"cat > {shlex.quote(str(pipe))}", "--kind", "commit_landed") as daemon:
            samples = [(importing_at_rest(), until_started()) for _ in range(20 * rounds)]
    importing, waited = map(statistics.median, zip(*samples, strict=True))
    report_ratio("commit to the start of --exec / import duckdb", waited, importing)


def changes(repo: Path, rounds: int) -> None:
    """The ledger is brought up to date before each export, so that neither side pays for that."""
    ledger = Ledger(repo)
    ledger.update()
    trivial = partial(seconds, [*GITLEDGER, "sql", "-C", repo, "select 1"])

    def commit() -> float:
        trials.commit_file(repo, "probe.c", f"Mend probe {time.time_ns()}")
        return ledger.update().seconds

    with tempfile.TemporaryDirectory() as folder:
        for view in ("commits", "file_changes"):
            whole = [*GITLEDGER, "export", view, "-C", repo, "-o", Path(folder, "rows.csv")]
            changed = [*whole, "--state", Path(folder, f"{view}.state")]
            seconds(changed)
            ratio = medians(5 * rounds, partial(seconds, changed), trivial)
            report_ratio(f'--state of {view}, nothing new / sql "select 1"', *ratio)
            _, *ratio = medians(5 * rounds, commit, partial(seconds, changed), partial(seconds, whole))
            report_ratio(f"--state of {view}, one commit / whole as CSV", *ratio)
            commit()
            report_ratio("  the same in memory", usage(changed).megabytes, usage(whole).megabytes, "MB")


def work_tree(repo: Path, rounds: int) -> None:
    """The second figure is for a sibling that has a commit which the new ledger must not take over."""
    ledger = Ledger(repo)
    log = partial(seconds, ["git", "-C", repo, "log", "--raw", "--numstat", "-M"])

    def first_answer() -> float:
        ledger.update()
        with tempfile.TemporaryDirectory() as folder:
            git(repo, "worktree", "add", "-q", "--detach", tree := Path(folder, "tree"))
            trials.commit_file(tree, "probe.c", f"Mend probe {time.time_ns()}")
            taken = seconds([*GITLEDGER, "sql", "-C", tree, "select count(*) from commits"])
            git(repo, "worktree", "remove", "--force", tree)
        return taken

    def beside_an_orphan() -> float:
        trials.commit_file(repo, "probe.c", f"Mend probe {time.time_ns()}")
        ledger.update()
        git(repo, "reset", "-q", "HEAD~1")
        return first_answer()

    ledger.forget()
    plain, theirs = medians(rounds, first_answer, log)
    report_ratio("first answer in a new work tree / git log --raw --numstat", plain, theirs)
    report_ratio("  the same beside an orphaned commit", *medians(rounds, beside_an_orphan, log))
