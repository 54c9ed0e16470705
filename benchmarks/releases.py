"""Releases against git, and the time that all of `commit_releases` takes."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks.measure import git, medians, report, report_ratio, seconds
from benchmarks.trials import GITLEDGER
from gitledger import Ledger


def release_disagreements(ledger: Ledger, repo: Path) -> int:
    """Count the commits and series for which git's first release by date is not ours."""
    with ledger.connect() as connection:
        releases = connection.sql("select name, series, date from releases order by date").fetchall()
        ours = connection.sql("select hash, series, released_at, release from commit_releases").fetchall()
    theirs, earlier, holders = {}, defaultdict(list), defaultdict(set)
    for name, series, date in releases:
        before = (f"^refs/tags/{tag}" for tag, its_date in earlier[series] if its_date < date)
        for commit in git(repo, "rev-list", f"refs/tags/{name}", *before).split():
            theirs.setdefault((commit, series), date)
            holders[commit, series].add(name)
        earlier[series].append((name, date))
    right = sum(
        theirs.get((commit, series)) == date and name in holders[commit, series] for commit, series, date, name in ours
    )
    return max(len(ours), len(theirs)) - right


def releases(repo: Path, rounds: int) -> None:
    ledger = Ledger(repo)
    ledger.update()
    report("commits whose first release is not git's", release_disagreements(ledger, repo))
    whole_view = [*GITLEDGER, "sql", "select sum(hash(commit_releases)) from commit_releases", "-C", repo]
    timers = (partial(seconds, command) for command in (whole_view, ["git", "-C", repo, "log"]))
    report_ratio("commit_releases / git log", *medians(rounds, *timers))
