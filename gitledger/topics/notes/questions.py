"""Release notes."""

import logging
from collections.abc import Sequence

from attrs import evolve

from gitledger.errors import QueryError, suggest
from gitledger.topics.notes.records import Notes, Scope
from gitledger.topics.questions import Questions
from gitledger.topics.source import question
from gitledger.topics.window import split_range

_log = logging.getLogger(__name__)


class ReleaseQuestions(Questions):
    """The questions about releases."""

    @question
    def notes(self, subject: str | None = None) -> Notes:
        """Return the notes of a release, of a range `A..B`, or by default of what each package has yet to release."""
        if subject is None:
            notes = self._unreleased_notes()
        elif ".." in subject:
            [notes] = self._write_notes([Scope(subject, self.commits_between(*split_range(subject)))])
        else:
            [notes] = self.notes_of_releases([self.database.value("notes.find", name=subject) or subject])
        for series, folder in self.database.rows("notes.unknown_folders"):
            _log.warning("packages.%s: history has no folder %r, so its releases bring nothing", series, folder)
        for path in notes.unreadable_manifests:
            _log.warning("%s cannot be read, so the notes do not know whether it raises a minimum version", path)
        return notes

    @question
    def notes_of_releases(self, names: Sequence[str]) -> list[Notes]:
        """Return the notes of many releases, which are given by their exact names."""
        scopes = {row["name"]: Scope(**row) for row in self.database.records("notes.scopes", names=list(names))}
        if unknown := [name for name in names if name not in scopes]:
            hint = suggest(unknown[0], self.database.column("notes.names"))
            raise QueryError(
                f"there is no release {unknown[0]!r}", hint or "Give a range instead, such as main..topic."
            )
        return self._write_notes([scopes[name] for name in names])

    def _unreleased_notes(self) -> Notes:
        in_no_release = self.database.column("notes.in_no_release")
        living = [Scope(**row) for row in self.database.records("notes.unreleased")] or [Scope("", in_no_release)]
        scopes = [scope for scope in living if scope.all_hashes] or (living if len(living) == 1 else [Scope("", [])])
        written = [self._with_next_version(*each) for each in zip(self._write_notes(scopes), scopes, strict=True)]
        # A package that is here only because a changeset might have named it may have no notes.
        parts = [part for part in written if part.commit_count or part.entries] or [
            evolve(written[0], title="Unreleased", folder=None) if len(living) > 1 else written[0]
        ]
        covered = set[str]().union(*(scope.hashes for scope in scopes))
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
            unreadable_manifests=sorted({path for part in parts for path in part.unreadable_manifests}),
        )

    def _with_next_version(self, notes: Notes, scope: Scope) -> Notes:
        from gitledger.topics.notes.next_version import Tagged, find_next_version  # Slow to import.

        releases = [Tagged(*row) for row in self.database.rows("notes.releases_of_a_series", series=scope.series)]
        found = find_next_version(notes.entries, releases)
        if found and notes.unreadable_manifests and found.entry.section != "breaking":
            found = evolve(found, is_lower_bound=True)
        return evolve(notes, is_unreleased=True, next_version=found)

    def _write_notes(self, scopes: Sequence[Scope]) -> list[Notes]:
        from gitledger.topics.notes.writing import write_notes_of  # Slow to import.

        return write_notes_of(self, scopes)
