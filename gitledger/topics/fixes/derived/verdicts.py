"""Stores the verdicts, which follow from each commit and from the project's habits in its year."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gitledger.rows import Rows
from gitledger.topics.derivation import CommitJob, HistoryChange
from gitledger.topics.fixes.judging.habits import find_habits
from gitledger.topics.fixes.judging.shape import shape_of_commit
from gitledger.topics.fixes.judging.verdict import judge
from gitledger.topics.messages.message import message_of
from gitledger.topics.stored_commits import StoredCommit

if TYPE_CHECKING:
    from gitledger.store.database import Database

_SQL = "fixes/derived/verdicts"
Habits = Mapping[int, set[str]]
"""The habits of each year that has any."""


def plan(database: "Database", change: HistoryChange | None) -> CommitJob:
    """Judge the commits that arrived, and again those of each year whose habits have changed."""
    habits, keywords = read_habits(database), database.column(f"{_SQL}.keywords")
    found = _find_habits(database, change)
    outdated = []
    if changed := {year: forms for year, forms in found.items() if forms != habits.get(year, set())}:
        database.run(f"{_SQL}.forget_habits", years=list(changed))
        database.append("derived.habits", ["year", "form"], [(year, form) for year in changed for form in found[year]])
        outdated = database.column(f"{_SQL}.forget_years", years=list(changed))
    add_rows = partial(_add_rows, {**habits, **changed}, keywords)
    return CommitJob(change.arrived + outdated if change else None, add_rows)


def read_habits(database: "Database") -> Habits:
    """Return the habits that a ledger has stored."""
    habits = defaultdict[int, set[str]](set)
    for year, form in database.rows(f"{_SQL}.habits"):
        habits[year].add(form)
    return dict(habits)


def _find_habits(database: "Database", change: HistoryChange | None) -> Habits:
    """Return the habits of each year whose sample of commits may have changed."""
    if not (years := database.column(f"{_SQL}.years", hashes=change and change.arrived + change.departed)):
        return {}
    samples = dict[int, list[str]](database.rows(f"{_SQL}.samples", years=years))
    if change and not change.departed:  # In a busy year, most new commits do not enter the sample.
        arrived = set(change.arrived)
        years = [year for year in years if not arrived.isdisjoint(samples.get(year, ()))]
    hashes = sorted({commit for year in years for commit in samples.get(year, ())})
    rows = database.rows(f"{_SQL}.messages", hashes=hashes, first_year=min(years)) if hashes else []
    messages = {commit: (subject, body) for commit, subject, body in rows}
    return {year: find_habits([messages[commit] for commit in samples.get(year, ())]) for year in years}


def _add_rows(habits: Habits, keywords: Sequence[str], commit: StoredCommit, rows: Rows) -> None:
    message = message_of(commit)
    shape = shape_of_commit(commit, message.title)
    verdict = judge(message, shape, habits.get(commit.year, ()), keywords)
    of_shape = {
        "changes_implementation": shape.changes_implementation,
        "is_small_and_tested": shape.is_small_and_tested,
    }
    rows.add("verdicts", hash=commit.hash, **verdict._asdict(), **of_shape)
