"""Releases against git, the time that all of `commit_releases` takes, and how the cost grows with the packages."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import first_index, git, medians, peak_megabytes, report, report_ratio, seconds
from benchmarks.repositories import fast_import, import_commit
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

_TAGS_OF_A_PACKAGE = 50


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


def packages(_repo: Path, rounds: int) -> None:
    """Compare 300 packages of 50 tags each with 30, in time and in memory. Linear work gives at most 10."""
    questions = {
        "notes": ["notes"],
        "notes of a release": ["notes", "part7@1.25.0"],
        "release_commits": ["sql", "select sum(hash(release_commits)) from release_commits"],
    }
    with tempfile.TemporaryDirectory() as folder:
        repos = [fast_import(Path(folder, str(count)), _many_packages(count)) for count in (300, 30)]
        report_ratio("index: 300 packages / 30", *medians(rounds, *(partial(first_index, repo) for repo in repos)))
        report_ratio("index: its memory", *(peak_megabytes("index", "-C", repo) for repo in repos), "MB")
        for name, arguments in questions.items():
            timers = (partial(seconds, [*GITLEDGER, *arguments, "-C", repo]) for repo in repos)
            report_ratio(f"{name}: 300 packages / 30", *medians(rounds, *timers))
            report_ratio(f"{name}: its memory", *(peak_megabytes(*arguments, "-C", repo) for repo in repos), "MB")


def _many_packages(count: int) -> Iterator[str]:
    """Release each package in turn, and leave each with one more commit. No folder is named for its package."""
    for number in range(count * (_TAGS_OF_A_PACKAGE + 1)):
        minor, package = divmod(number, count)
        files = {
            f"packages/folder{package}/package.json": f'{{"name": "part{package}", "version": "1.{minor}.0"}}\n',
            f"packages/folder{package}/index.js": f"export const size = {number};\n",
        }
        yield import_commit(number + 1, f"{'fix' if minor % 2 else 'feat'}: step {number}", files)
        if minor < _TAGS_OF_A_PACKAGE:
            yield f"reset refs/tags/part{package}@1.{minor}.0\nfrom :{number + 1}\n"
