"""Release notes."""

from datetime import datetime
from typing import NamedTuple

from gitledger.errors import QueryError
from gitledger.notes.commits import NotedCommit, gather_changes
from gitledger.notes.entries import SECTIONS, entry_for
from gitledger.questions.status import is_shallow
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import Resolver, commits_between, split_range
from gitledger.records import NoteEntry, Notes
from gitledger.store.database import Database


class _Scope(NamedTuple):
    title: str
    hashes: list[str]
    series: str | None = None
    date: datetime | None = None
    release: str | None = None


def release_notes(database: Database, subject: str | None, ask_git: Resolver) -> Notes:
    """Return the notes of a release, of a range `A..B`, or with neither, of what HEAD has and no release does."""
    scope = _scope(database, subject, ask_git)
    folder = next(iter(database.column("notes.package_folder", series=scope.series)), None) if scope.series else None
    commits = [NotedCommit(**row) for row in database.records("notes.commits", hashes=scope.hashes, folder=folder)]
    changes = [change for change in gather_changes(commits) if any(each.is_in_folder for each in change.commits)]
    shipped_earlier = _shipped_earlier(database, scope)
    entries = sorted((entry_for(change, shipped_earlier) for change in changes), key=_place)
    return Notes(
        title=scope.title,
        date=scope.date,
        commit_count=len(commits),
        folder=folder,
        entries=entries,
        contributors=sorted({person for entry in entries for person in entry.authors}, key=str.casefold),
        task_paths={task["id"]: task["path"] for commit in commits for task in commit.tasks},
        is_cut_off=is_shallow(database),
    )


def _place(entry: NoteEntry) -> tuple[str, int, str]:
    return entry.shipped_in or "", SECTIONS.index(entry.section), entry.feature or ""


def _shipped_earlier(database: Database, scope: _Scope) -> dict[str, str]:
    if scope.series is None:
        return {}
    return dict(database.rows("notes.shipped_earlier", hashes=scope.hashes, series=scope.series, name=scope.release))


def _scope(database: Database, subject: str | None, ask_git: Resolver) -> _Scope:
    if subject is None:
        series = next(iter(database.column("notes.main_series")), None)
        return _Scope("Unreleased", database.column("notes.unreleased", series=series), series)
    if ".." in subject:
        return _Scope(subject, commits_between(database, *split_range(subject), ask_git))
    for spelling in (subject.removeprefix("refs/tags/"), f"v{subject}", subject.removeprefix("v")):
        for name, series, date in database.rows("notes.release", name=spelling):
            return _Scope(name, database.column("notes.in_release", name=name), series, date, name)
    hint = suggest(subject, database.column("notes.names")) or "Give a range instead, such as main..topic."
    raise QueryError(f"there is no release {subject!r}", hint)
