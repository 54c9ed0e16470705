"""The notes of many releases at once, as `gitledger notes` writes them for one. Each commit is judged only once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from attrs import evolve

from gitledger.notes.commits import NotedCommit, gather_changes
from gitledger.notes.entries import entry_for
from gitledger.output.forge import Forge
from gitledger.questions.notes import Scope, shipped_earlier
from gitledger.records import NoteEntry
from gitledger.report.tables import Table, table_of
from gitledger.store.database import Database

_COLUMNS = ("section", "feature", "title", "pull_request", "commits", "issues", "tasks", "authors", "shipped_in")


def notes_tables(database: Database, forge: Forge | None, most_commits: int) -> dict[str, Table]:
    """Return the tables `notes` and `entries`. A line that several releases have is stored once."""
    noted = database.rows("report/releases.noted", most_commits=most_commits)
    scopes = [Scope(name, hashes, series, release=name) for name, series, hashes in noted]
    commits, people = (
        _places(database.column("report/releases.hashes")),
        _places(database.column("report/history.people")),
    )

    def row(entry: NoteEntry) -> tuple[Any, ...]:
        return (
            *(entry.section, entry.feature, entry.title, entry.pull_request),
            tuple(commits[each] for each in entry.hashes),
            tuple((issue, forge and forge.issue(issue)) for issue in entry.issues),
            tuple(entry.tasks),
            tuple(people[name] for name in entry.authors),
            entry.shipped_in,
        )

    rows: dict[tuple[Any, ...], int] = {}
    notes = [
        (folder, [rows.setdefault(row(entry), len(rows)) for entry in entries])
        for folder, entries in _notes_of(database, scopes)
    ]
    return {"notes": table_of(("folder", "entries"), notes), "entries": table_of(_COLUMNS, rows)}


def _notes_of(database: Database, scopes: Sequence[Scope]) -> Iterator[tuple[str | None, list[NoteEntry]]]:
    """Yield each release's entries, with the folder that they keep to if it has one."""
    hashes = sorted({each for scope in scopes for each in scope.hashes})
    commits = {row["hash"]: NotedCommit(**row) for row in database.records("notes.commits", hashes=hashes, folder=None)}
    earlier = shipped_earlier(database, scopes)

    @cache
    def package(series: str) -> tuple[str | None, set[str]]:
        for folder in database.column("notes.package_folder", series=series):
            return folder, set(database.column("report/releases.in_folder", folder=folder))
        return None, set(hashes)

    for scope in scopes:
        folder, inside = package(scope.series)
        changes = gather_changes(list(_as_own_range(commits[each] for each in scope.hashes)))
        kept = [change for change in changes if any(each.hash in inside for each in change.commits)]
        yield folder, [entry_for(change, earlier[scope.release]) for change in kept]


def _as_own_range(commits: Iterable[NotedCommit]) -> Iterator[NotedCommit]:
    """Let the first copy within these commits stand for a change, so that a backport has its line."""
    firsts: dict[str, str] = {}
    for commit in commits:
        first = firsts.setdefault(commit.first_copy, commit.hash)
        yield commit if first == commit.first_copy else evolve(commit, first_copy=first)


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
