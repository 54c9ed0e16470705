"""Release notes."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from gitledger.errors import QueryError, suggest
from gitledger.topics.notes.records import Notes
from gitledger.topics.questions import Questions
from gitledger.topics.source import question
from gitledger.topics.window import split_range

_log = logging.getLogger(__name__)


class _Scope(NamedTuple):
    """The commits that one set of notes is about. Only a release has a date, and a range has no series."""

    name: str
    """Empty for what is unreleased."""
    hashes: list[str]
    series: str | None = None
    folder: str | None = None
    date: datetime | None = None
    surroundings: Sequence[str] = ()
    """The whole range, where other packages have commits in it and it has merges."""
    left_out_count: int = 0


class ReleaseQuestions(Questions):
    """The questions about releases."""

    @question
    def notes(self, subject: str | None = None) -> Notes:
        """Return the notes of a release, of a range `A..B`, or by default of what each package has yet to release."""
        if subject is None:
            notes = self._unreleased_notes()
        elif ".." in subject:
            [notes] = self._write_notes([_Scope(subject, self.commits_between(*split_range(subject)))])
        else:
            [notes] = self.notes_of_releases([self.database.value("notes.find", name=subject) or subject])
        for series, folder in self.database.rows("notes.unknown_folders"):
            _log.warning("packages.%s: history has no folder %r, so its releases bring nothing", series, folder)
        return notes

    @question
    def notes_of_releases(self, names: Sequence[str]) -> list[Notes]:
        """Return the notes of many releases, which are given by their exact names."""
        scopes = {row["name"]: _Scope(**row) for row in self.database.records("notes.scopes", names=list(names))}
        if unknown := [name for name in names if name not in scopes]:
            hint = suggest(unknown[0], self.database.column("notes.names"))
            raise QueryError(
                f"there is no release {unknown[0]!r}", hint or "Give a range instead, such as main..topic."
            )
        return list(self._write_notes([scopes[name] for name in names]))

    def _unreleased_notes(self) -> Notes:
        in_no_release = self.database.column("notes.in_no_release")
        living = [_Scope(**row) for row in self.database.records("notes.unreleased")] or [_Scope("", in_no_release)]
        scopes = [scope for scope in living if scope.hashes] or (living if len(living) == 1 else [_Scope("", [])])
        parts, covered = list(self._write_notes(scopes)), set[str]().union(*(scope.hashes for scope in scopes))
        parts = [self._with_next_version(part, scope) for part, scope in zip(parts, scopes, strict=True)]
        left_out_count = len(set(in_no_release) - covered)
        if len(parts) == 1:
            return evolve(parts[0], left_out_count=left_out_count)
        return Notes(
            title="Unreleased",
            date=None,
            commit_count=len(covered),
            folder=None,
            entries=[entry for part in parts for entry in part.entries],
            contributors=sorted({person for part in parts for person in part.contributors}, key=str.casefold),
            task_paths={task: path for part in parts for task, path in part.task_paths.items()},
            is_cut_off=parts[0].is_cut_off,
            left_out_count=left_out_count,
            packages=parts,
            is_unreleased=True,
        )

    def _with_next_version(self, notes: Notes, scope: _Scope) -> Notes:
        from gitledger.topics.notes.next_version import Tagged, find_next_version  # Slow to import.

        releases = [Tagged(*row) for row in self.database.rows("notes.releases_of_a_series", series=scope.series)]
        return evolve(notes, is_unreleased=True, next_version=find_next_version(notes.entries, releases))

    def _write_notes(self, scopes: Sequence[_Scope]) -> Iterator[Notes]:
        from gitledger.topics.notes.changes import gather_changes  # These are slow to import.
        from gitledger.topics.notes.entries import write_entries
        from gitledger.topics.notes.noted_commits import as_seen_from, read_commits

        hashes = list({each for scope in scopes for each in scope.surroundings or scope.hashes})
        with self.database.alongside("notes.features", hashes=hashes) as grouped:
            self.database.run("notes.relate")
            rows = self.database.records("notes.commits", hashes=hashes)
            earlier, is_cut_off = self._shipped_earlier(scopes), self.is_shallow()
            names, roles = self._packages(scopes, hashes)
        commits = {commit.hash: commit for commit in read_commits(self, rows, grouped.result())}
        ages = {commit: number for number, commit in enumerate(commits)}
        for scope in scopes:
            in_order = [commits[each] for each in sorted(scope.surroundings or scope.hashes, key=ages.__getitem__)]
            if folder := scope.folder:
                own_names = names.get(scope.series, ())
                in_order = [as_seen_from(each, own_names, roles.get((each.hash, folder))) for each in in_order]
            entries = write_entries(gather_changes(in_order, set(scope.hashes)), earlier[scope.series, scope.name])
            yield Notes(
                title=scope.name or "Unreleased" + (f" in {scope.folder}/" if scope.folder else ""),
                date=scope.date,
                commit_count=len(scope.hashes),
                folder=scope.folder,
                entries=[evolve(entry, series=scope.series) for entry in entries],
                contributors=sorted({person for entry in entries for person in entry.authors}, key=str.casefold),
                task_paths={task["id"]: task["path"] for commit in in_order for task in commit.tasks},
                is_cut_off=is_cut_off,
                left_out_count=scope.left_out_count,
            )

    def _packages(
        self, scopes: Sequence[_Scope], hashes: list[str]
    ) -> tuple[dict[str | None, list[str]], dict[tuple[str, str], list[str]]]:
        """Return the packages that each series has declared, and by hash and folder, the roles of the changed files."""
        if not (folders := list({scope.folder for scope in scopes if scope.folder})):
            return {}, {}
        rows = self.database.rows("notes.roles_in_folders", hashes=hashes, folders=folders)
        roles = {(commit, folder): own for commit, folder, own in rows}
        return dict(self.database.rows("notes.package_names")), roles

    def _shipped_earlier(self, scopes: Sequence[_Scope]) -> defaultdict[tuple[str | None, str], dict[str, str]]:
        """Return, by a scope's series and name and then by hash, the release that shipped a commit or a copy first."""
        rows = self.database.rows(
            "notes.shipped_earlier",
            series=[scope.series for scope in scopes],
            names=[scope.name for scope in scopes],
            hashes=[" ".join(scope.hashes) for scope in scopes],
        )
        found = defaultdict[tuple[str | None, str], dict[str, str]](dict)
        for series, name, commit, release in rows:
            found[series, name][commit] = release
        return found
