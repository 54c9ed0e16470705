"""The `raw` schema: records turned into rows and appended."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import duckdb
from attrs import Factory, asdict, define, fields

from gitledger.entities.model import EntityChange
from gitledger.git.records import Commit, FileChange, Header, MergeChange, Patch, Problem
from gitledger.store.database import Database, Row

_UNKNOWN_PATCH = Patch(None, None, "")
_ROWS_PER_CHECKPOINT = 100_000


@define
class FactRows:
    """A batch of rows, a list for each table. The columns are in the order of `sql/raw`."""

    commits: list[Row] = Factory(list)
    trailers: list[Row] = Factory(list)
    file_changes: list[Row] = Factory(list)
    merge_changes: list[Row] = Factory(list)
    entity_versions: list[Row] = Factory(list)
    entity_events: list[Row] = Factory(list)
    problems: list[Row] = Factory(list)

    @property
    def size(self) -> int:
        """Roughly the memory held, in small rows."""
        return 5 * len(self.commits) + 2 * len(self.file_changes) + 20 * len(self.entity_versions)

    def add(self, commit: Commit, entity_changes: Sequence[EntityChange], entity_problems: Sequence[Problem]) -> None:
        key = commit.header.hash
        self._add_header(commit.header, has_changes=commit.changes is not None)
        for change in commit.changes or ():
            self._add_file_change(key, change)
        for merge_change in commit.merge_changes:
            self._add_merge_change(key, merge_change)
        for entity_change in entity_changes:
            self._add_entity_change(key, entity_change)
        distinct = {(problem.path, problem.kind): problem for problem in (*entity_problems, *commit.problems)}
        self.problems += [(key, p.path, p.kind, p.detail, list(p.missing_objects)) for p in distinct.values()]

    def _add_header(self, header: Header, has_changes: bool) -> None:
        self.commits.append((
            header.hash, header.parents,
            header.author_time, header.utc_offset_minutes, header.author, header.author_email,
            header.commit_time, header.committer, header.committer_email,
            header.subject, header.wrapped_subject, header.body, has_changes,
        ))  # fmt: skip
        self.trailers += [(header.hash, *trailer) for trailer in header.trailers]

    def _add_file_change(self, key: str, change: FileChange) -> None:
        entry, patch = change.entry, change.patch or _UNKNOWN_PATCH
        known = (patch.hunk_count, patch.additions is None) if change.patch else (None, None)
        content = patch.content
        described = (
            (content.edit, content.adds_test, content.test_lines, content.adds_api, content.digest)
            if content
            else (None,) * 5
        )
        self.file_changes.append((
            key, entry.path, entry.old_path if entry.change == "renamed" else None, entry.change,
            entry.old_blob, entry.blob, entry.is_submodule, patch.additions, patch.deletions, *known,
            patch.hunk_headers, *described,
        ))  # fmt: skip

    def _add_merge_change(self, key: str, change: MergeChange) -> None:
        own = change.own_patch
        counts = (own.additions, own.deletions, own.hunk_count) if own else (None, None, None)
        self.merge_changes.append((key, change.path, change.blob, *counts))

    def _add_entity_change(self, key: str, change: EntityChange) -> None:
        file, old, snapshot = change.file, change.old, change.file.snapshot
        self.entity_versions.append((
            key, file.path, None if change.is_deleted else file.blob, old and old.path, old and old.blob,
            snapshot.type, snapshot.declared_id, snapshot.title,
            list(snapshot.attributes), list(snapshot.attributes.values()),
            [box.text for box in snapshot.criteria], [box.is_checked for box in snapshot.criteria],
            snapshot.resolution,
        ))  # fmt: skip
        self.entity_events += [
            (key, file.path, edit.kind, [*map(asdict, edit.attribute_changes)], [*map(asdict, edit.criteria_changes)])
            for edit in change.edits
        ]


class Facts:
    """The facts of a generation that is being written."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved_rows = 0

    def append(self, rows: FactRows) -> None:
        for table in fields(FactRows):
            if table_rows := getattr(rows, table.name):
                self._database.append(f"raw.{table.name}", table_rows)
        self._unsaved_rows += rows.size
        if self._unsaved_rows > _ROWS_PER_CHECKPOINT:  # Until then, DuckDB holds them in memory.
            self._database.run("store.checkpoint_midway")
            with suppress(duckdb.OutOfMemoryException):
                self._database.run("store.drop_cache")
            self._unsaved_rows = 0

    def make_room_for_unread(self) -> tuple[list[str], set[str]]:
        """Return the newly reachable commits that must be read, newest first, and the merges among them.

        What is stored about an outdated one is dropped.
        """
        unread = self._database.rows("facts.unread")
        if outdated := [commit for commit, _, is_stored in unread if is_stored]:
            self._database.run("facts.choose", hashes=outdated)
            self._database.run("facts.forget_chosen")
        return [commit for commit, _, _ in unread], {commit for commit, is_merge, _ in unread if is_merge}

    def paths(self) -> list[str]:
        """Return every path that any commit touches."""
        return self._database.column("facts.paths")

    def outdate_all(self) -> None:
        self._database.run("facts.outdate_all")

    def outdate_touching(self, paths: list[str]) -> None:
        self._database.run("facts.outdate_touching", paths=paths)

    def outdate_missing(self, arrived_objects: Collection[str]) -> None:
        if arrived_objects:
            self._database.run("facts.outdate_missing", objects=list(arrived_objects))
