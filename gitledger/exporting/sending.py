"""Runs one export with a state file: works out what to send, and saves the new state once everything is sent."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from gitledger import sqlfiles
from gitledger.errors import QueryError, StateError, suggest
from gitledger.exporting.comparison import Comparison, Table
from gitledger.exporting.state_file import START_ANEW, SentRows, State, read_state, write_state
from gitledger.records import Origin
from gitledger.render.files import whole_file
from gitledger.store.database import Database

_QUERY = "exported_query"


class _Folders(NamedTuple):
    scratch: Path
    pending: Path


class Sending:
    """An export in progress. Read each query's rows before asking for the next query, which reuses its tables."""

    def __init__(self, database: Database, path: Path, before: State, stamp: str | None, folders: _Folders) -> None:
        self._database = database
        self._path = path
        self._stamp = stamp
        self._subject = before.subject
        self._folders = folders
        self.sent: dict[str, SentRows] = dict(before.sent)
        self.settled_files: list[Path] = []

    def changes_of_view(self, view: str, key: Sequence[str]) -> str:
        """Return the query that gives a view's changes."""
        sent = self.sent.get(view)
        if sent and self._stamp and sent.stamp == self._stamp and not self._pending_files(view, key):
            return Table(view, sent.columns, sent.key, is_key_sure=True).no_changes
        return self._changes(Table(view, self._columns_of(view), list(key), is_key_sure=True), self._stamp)

    def changes_of_query(self, query: str, key: Sequence[str]) -> str:
        """Run a query once, since it may give other rows each time, and return the query that gives its changes."""
        *preparations, last = self._database.connection.extract_statements(self._database.require_statement(query))
        rows = self._database.keep_text(_QUERY, last.query, setup="\n;\n".join(each.query for each in preparations))
        columns = self._columns_of(rows)
        names = {name.lower(): name for name, _ in columns}
        if "_change" in names:
            raise QueryError("the query has a column _change, which the export adds", "Give that column another name.")
        if unknown := [name for name in key if name.lower() not in names]:
            hint = suggest(unknown[0], list(names.values())) or f"Its columns are {', '.join(names.values())}."
            raise QueryError(f"the query has no column {unknown[0]!r} for its key", hint)
        own_names = list(dict.fromkeys(names[name.lower()] for name in key))
        return self._changes(Table(rows, columns, own_names, is_key_sure=False), stamp=None)

    def _changes(self, table: Table, stamp: str | None) -> str:
        if (sent := self.sent.get(table.source)) and sent.key != table.key:
            cause = f"the state {self._path} has the key {', '.join(sent.key)}, and not {', '.join(table.key)}"
            raise StateError(cause, f"Name another file. {START_ANEW}")
        comparison = Comparison(self._database, table, sent, self._folders.scratch)
        query = comparison.compare(self._pending_files(table.source, table.key))
        if comparison.has_changes:
            name = f"{self._stem(table.source, table.key)}-{secrets.token_hex(4)}"
            with whole_file(self._folders.pending / name) as draft:
                comparison.note_doubt(draft)
        self.sent[table.source] = comparison.after_sending(stamp)
        self.settled_files += self._pending_files(table.source, table.key)
        return query

    def _pending_files(self, source: str, key: Sequence[str]) -> list[Path]:
        return sorted(self._folders.pending.glob(f"{self._stem(source, key)}-*"))

    def _stem(self, source: str, key: Sequence[str]) -> str:
        return sqlfiles.digest(self._subject, source, *key)

    def _columns_of(self, source: str) -> list[list[str]]:
        return list(map(list, self._database.ask(sqlfiles.query("exporting.describe").format(source=source)).rows))


@contextmanager
def sending(database: Database, origin: Origin, path: Path, subject: str) -> Iterator[Sending]:
    """Yield an export, and save its state if the block succeeds. After a failure, the next export repeats the changes.

    The consumer may have received some rows before the failure. If such a row then changes back to what the state has,
    no comparison would show it. So the keys are written to a file beside the state before they are sent. These keys are
    "in doubt", and are sent again by each export until one succeeds.
    """
    with _locked(path) as pending, tempfile.TemporaryDirectory(prefix="gitledger-") as scratch:
        stored = read_state(path, Path(scratch))
        marks = (
            stored.marks
            if stored and origin.identity in stored.marks
            else [origin.identity, *origin.related_identities()]
        )
        before = stored or State(subject, marks)
        if before.subject != subject:
            cause = f"the state {path} belongs to {before.subject}, and not to {subject}"
            raise StateError(cause, f"Give each export a state of its own. {START_ANEW}")
        if set(before.marks).isdisjoint(marks):
            cause = f"the state {path} belongs to another repository or workspace"
            raise StateError(cause, f"Give each a state of its own. {START_ANEW}")
        export = Sending(database, path, before, origin.stamp, _Folders(Path(scratch), pending))
        yield export
        if (after := State(subject, marks, export.sent)) != stored:
            write_state(path, after)
        for file in export.settled_files:
            file.unlink()


@contextmanager
def _locked(state: Path) -> Iterator[Path]:
    """Lock a state against other exports, and yield the folder for its keys in doubt. It is removed if left empty."""
    folder = state.with_name(f".{state.name}.pending")
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StateError(f"another export is using the state {state}", "Wait for it to finish.") from None
        except OSError as error:
            hint = "Check that its folder exists and may be written to."
            raise StateError(f"cannot write the state {state}: {error.strerror}", hint) from error
        for unfinished in folder.glob(".*"):  # What a killed export left.
            unfinished.unlink()
        try:
            yield folder
        finally:
            with suppress(OSError):
                folder.rmdir()
