"""Release notes."""

from collections import defaultdict
from collections.abc import Sequence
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


class Scope(NamedTuple):
    """The commits that one set of notes is about."""

    title: str
    hashes: list[str]
    series: str | None = None
    date: datetime | None = None
    release: str = ""


def release_notes(database: Database, subject: str | None, ask_git: Resolver) -> Notes:
    """Return the notes of a release, of a range `A..B`, or with neither, of what HEAD has and no release does."""
    scope = _scope(database, subject, ask_git)
    folder = database.value("notes.package_folder", series=scope.series) if scope.series else None
    commits = [NotedCommit(**row) for row in database.records("notes.commits", hashes=scope.hashes, folder=folder)]
    changes = [change for change in gather_changes(commits) if any(each.is_in_folder for each in change.commits)]
    earlier = {} if scope.series is None else shipped_earlier(database, [scope])[scope.release]
    entries = sorted((entry_for(change, earlier) for change in changes), key=_place)
    return Notes(
        title=f"{scope.title} in {folder}/" if folder and not subject else scope.title,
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


def shipped_earlier(database: Database, scopes: Sequence[Scope]) -> defaultdict[str, dict[str, str]]:
    """Return, for each scope's release and by hash, the earlier release that had a copy of a commit."""
    rows = database.rows(
        "notes.shipped_earlier",
        series=[scope.series for scope in scopes],
        names=[scope.release for scope in scopes],
        hashes=[" ".join(scope.hashes) for scope in scopes],
    )
    found = defaultdict[str, dict[str, str]](dict)
    for release, commit, earlier in rows:
        found[release][commit] = earlier
    return found


def _scope(database: Database, subject: str | None, ask_git: Resolver) -> Scope:
    if subject is None:
        series = database.value("notes.main_series")
        return Scope("Unreleased", database.column("notes.unreleased", series=series), series)
    if ".." in subject:
        return Scope(subject, commits_between(database, *split_range(subject), ask_git))
    for spelling in (subject.removeprefix("refs/tags/"), f"v{subject}", subject.removeprefix("v")):
        for name, series, date in database.rows("notes.release", name=spelling):
            return Scope(name, database.column("notes.in_release", name=name), series, date, name)
    hint = suggest(subject, database.column("notes.names")) or "Give a range instead, such as main..topic."
    raise QueryError(f"there is no release {subject!r}", hint)
