"""The copy of the ledger that an update writes. It outlasts a writer that is cut short, so that work resumes."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb
from attrs import frozen

from gitledger import catalog, sqlfiles
from gitledger.errors import StoreError
from gitledger.machine import sync
from gitledger.store import integrity, schema
from gitledger.store.blank import write_blank_ledger
from gitledger.store.database import Database, open_for_writing
from gitledger.store.generations import Share
from gitledger.store.position import Position

_UNWRITTEN = 1_000_000_000
"""A new draft gets this modification time. Any other time shows a write since, so the draft is checked for damage."""
_log = logging.getLogger(__name__)


Start = Callable[[Path], bool]
"""Tries to write what a first index starts from to a path, and tells whether it did."""


@frozen
class Draft:
    """An open draft."""

    file: Path
    database: Database
    is_resumed: bool
    """Whether an update that was cut short has written to it."""


class Drafts:
    """A ledger's scratch folder, which holds at most one draft. All here needs the writer's lock."""

    def __init__(self, ledger: Path, position: Callable[[], Position], folder: Path, share: Share) -> None:
        self._ledger = ledger
        self._position = position
        self._folder = folder
        self._share = share

    @contextmanager
    def open(self, purpose: str, start: Start | None, chores: ExitStack) -> Iterator[Draft]:
        """Offer the draft for a purpose. It is dropped if it cannot be written, as on a full disk."""
        file = self._find_or_make(purpose, start)
        is_resumed = _is_written(file)
        with self._clearing_on_failure(), ExitStack() as stack:
            try:
                database = stack.enter_context(open_for_writing(file, chores))
            except duckdb.InterruptException:
                raise
            except duckdb.Error:  # The log that a killed writer left is damaged.
                self.clear()
                database = stack.enter_context(open_for_writing(self._find_or_make(purpose, start)))
            yield Draft(file, database, is_resumed)

    def is_begun(self, purpose: str) -> bool:
        """Tell whether the draft for a purpose has been written to. This alone needs no lock."""
        with suppress(FileNotFoundError):
            return _is_written(self._folder / self._name(purpose))
        return False

    def prepare(self, purpose: str) -> None:
        """Make the draft for a purpose ahead of time."""
        self._find_or_make(purpose)

    def _find_or_make(self, purpose: str, start: Start | None = None) -> Path:
        """Return the draft for a purpose. If there is no sound one yet, make it, in this release's format."""
        file = self._folder / self._name(purpose)
        if file.exists() and _can_be_taken_up(file):
            _log.info("taking up the draft %s", file)
            return file
        self.clear()
        with self._clearing_on_failure():
            self._folder.mkdir()
            unfinished = self._folder / "unfinished"
            if not (start and start(unfinished)):
                write_draft(self._ledger, self._position(), unfinished)
            self._share(self._folder, unfinished)
            os.utime(unfinished, (_UNWRITTEN, _UNWRITTEN))
            sync(unfinished)
            return unfinished.rename(file)

    def clear(self) -> None:
        """Remove the folder, with all that is in it."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def _name(self, purpose: str) -> str:
        """Name a draft after all that it is made from, so that no other update takes it up."""
        base = self._ledger.resolve()
        origin = (base.name, base.stat().st_mtime_ns) if base.exists() else None
        return "draft-" + sqlfiles.digest(repr((origin, purpose, catalog.definitions_digest())))

    @contextmanager
    def _clearing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, duckdb.Error, StoreError) as error:
            if not isinstance(error, duckdb.InterruptException):
                self.clear()
            raise


def _can_be_taken_up(draft: Path) -> bool:
    """Tell whether a draft is sound, and DuckDB's log beside it is not closed to us, as another user's may be."""
    if (log := _log_of(draft)).exists() and not os.access(log, os.R_OK | os.W_OK):
        return False
    return draft.stat().st_mtime == _UNWRITTEN or not integrity.find_damage(draft)


def _is_written(draft: Path) -> bool:
    return draft.stat().st_mtime != _UNWRITTEN or _log_of(draft).exists()


def _log_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.wal")


def write_draft(ledger: Path, position: Position, target: Path) -> None:
    """Write a copy of a ledger with this release's tables, or a blank ledger if there is none to copy."""
    if not ledger.is_symlink() and not ledger.exists():
        write_blank_ledger(target)
        return
    # Damage must not spread to the generations that replace the intact ones.
    if damage := integrity.find_damage(ledger):
        raise integrity.damage_error(ledger, damage)
    shutil.copyfile(ledger, target)
    if not position.has_current_definitions:
        with open_for_writing(target) as database:
            schema.upgrade_tables(database)
