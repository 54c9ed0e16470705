"""Release notes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from gitledger.errors import QueryError, suggest
from gitledger.topics.questions import Questions
from gitledger.topics.releases.records import Notes
from gitledger.topics.source import question
from gitledger.topics.window import split_range


class _Scope(NamedTuple):
    """The commits that one set of notes is about. Only a release has a name and a date, and a range has no series."""

    name: str
    hashes: list[str]
    series: str | None = None
    date: datetime | None = None


class ReleaseQuestions(Questions):
    """The questions about releases."""

    @question
    def notes(self, subject: str | None = None) -> Notes:
        """Return the notes of a release, of a range `A..B`, or by default of what HEAD has and no release does."""
        if subject is None:
            series = self.database.value("releases.main_series")
            unreleased = self.database.column("releases.unreleased", series=series)
            [notes] = self._write_notes([_Scope("", unreleased, series)])
        elif ".." in subject:
            [notes] = self._write_notes([_Scope(subject, self.commits_between(*split_range(subject)))])
        elif name := self.database.value("releases.find", name=subject):
            [notes] = self.notes_of_releases([name])
        else:
            hint = suggest(subject, self.database.column("releases.names"))
            raise QueryError(f"there is no release {subject!r}", hint or "Give a range instead, such as main..topic.")
        return notes

    @question
    def notes_of_releases(self, names: Sequence[str]) -> list[Notes]:
        """Return the notes of many releases, which are given by their exact names."""
        scopes = {row[0]: _Scope(*row) for row in self.database.rows("releases.scopes", names=list(names))}
        return list(self._write_notes([scopes[name] for name in names]))

    def _write_notes(self, scopes: Sequence[_Scope]) -> Iterator[Notes]:
        from gitledger.topics.releases.changes import NotedCommit, gather_changes  # These are slow to import.
        from gitledger.topics.releases.entries import entry_for, place_of

        hashes = list({each for scope in scopes for each in scope.hashes})
        with self.database.alongside("features.of_commits", hashes=hashes) as grouped:
            self.database.run("releases.relate")
            rows = self.database.records("releases.commits", hashes=hashes)
            folders = dict[str | None, str](self.database.rows("releases.package_folders"))
            earlier, is_cut_off = self._shipped_earlier(scopes), self.is_shallow()
        features = dict[str, str](grouped.result())
        commits = {row["hash"]: NotedCommit(**row, feature=features.get(row["hash"])) for row in rows}
        ages = {commit: number for number, commit in enumerate(commits)}
        in_folder = cache(lambda folder: set(self.database.column("releases.in_folder", folder=folder)))
        for scope in scopes:
            own = [commits[each] for each in sorted(scope.hashes, key=ages.__getitem__)]
            folder = folders.get(scope.series)
            changes = gather_changes(own)
            if folder:
                changes = [each for each in changes if any(commit.hash in in_folder(folder) for commit in each.commits)]
            entries = sorted((entry_for(change, earlier[scope.name]) for change in changes), key=place_of)
            yield Notes(
                title=scope.name or "Unreleased" + (f" in {folder}/" if folder else ""),
                date=scope.date,
                commit_count=len(own),
                folder=folder,
                entries=entries,
                contributors=sorted({person for entry in entries for person in entry.authors}, key=str.casefold),
                task_paths={task["id"]: task["path"] for commit in own for task in commit.tasks},
                is_cut_off=is_cut_off,
            )

    def _shipped_earlier(self, scopes: Sequence[_Scope]) -> defaultdict[str, dict[str, str]]:
        """Return, by a scope's name and then by hash, the earlier release that had a copy of a commit."""
        rows = self.database.rows(
            "releases.shipped_earlier",
            series=[scope.series for scope in scopes],
            names=[scope.name for scope in scopes],
            hashes=[" ".join(scope.hashes) for scope in scopes],
        )
        found = defaultdict[str, dict[str, str]](dict)
        for name, commit, release in rows:
            found[name][commit] = release
        return found
