"""The draft: the copy of the ledger that an update writes. If the update is interrupted, the next one resumes it."""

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

_MTIME_OF_A_NEW_DRAFT = 1_000_000_000
"""A new draft gets this modification time. Any other time shows that it has been written to, and may be damaged."""
_log = logging.getLogger(__name__)


Start = Callable[[Path], bool]
"""Tries to write a first draft, such as a copy of another ledger, to a path. It returns whether it succeeded."""


@frozen
class Draft:
    """An open draft."""

    file: Path
    database: Database
    is_resumed: bool
    """Whether an update that was cut short has written to it."""


class Drafts:
    """A ledger's scratch folder, which holds at most one draft. The caller must hold the writer's lock.

    A `purpose` is a text that describes an update. Only an update with the same purpose resumes a draft.
    """

    def __init__(self, ledger: Path, position: Callable[[], Position], folder: Path, share: Share) -> None:
        self._ledger = ledger
        self._position = position
        self._folder = folder
        self._share = share

    @contextmanager
    def open(self, purpose: str, start: Start | None, cleanup: ExitStack) -> Iterator[Draft]:
        """Open the draft for a purpose. It is deleted if it cannot be written, as on a full disk."""
        file = self._find_or_make(purpose, start)
        is_resumed = _is_written(file)
        with self._clearing_on_failure(), ExitStack() as stack:
            try:
                database = stack.enter_context(open_for_writing(file, cleanup, may_do_little=True))
            except duckdb.InterruptException:
                raise
            except duckdb.Error:  # A killed writer has left a damaged write-ahead log.
                self.clear()
                database = stack.enter_context(open_for_writing(self._find_or_make(purpose, start)))
            yield Draft(file, database, is_resumed)

    def is_begun(self, purpose: str) -> bool:
        """Tell whether the draft for a purpose has been written to. Only this method needs no lock."""
        with suppress(FileNotFoundError):
            return _is_written(self._folder / self._name(purpose))
        return False

    def prepare(self, purpose: str) -> None:
        """Make the draft for a purpose ahead of time."""
        self._find_or_make(purpose)

    def _find_or_make(self, purpose: str, start: Start | None = None) -> Path:
        """Return the draft for a purpose. If there is no sound one yet, make it, in this release's format."""
        file = self._folder / self._name(purpose)
        if file.exists() and _can_be_resumed(file):
            _log.info("taking up the draft %s", file)
            return file
        self.clear()
        with self._clearing_on_failure():
            self._folder.mkdir()
            unfinished = self._folder / "unfinished"
            if not (start and start(unfinished)):
                write_draft(self._ledger, self._position(), unfinished)
            self._share(self._folder, unfinished)
            os.utime(unfinished, (_MTIME_OF_A_NEW_DRAFT, _MTIME_OF_A_NEW_DRAFT))
            sync(unfinished)
            return unfinished.rename(file)

    def clear(self) -> None:
        """Remove the folder, with all that is in it."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def _name(self, purpose: str) -> str:
        """Name a draft after its base, its purpose and our definitions, so that no other update resumes it."""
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


def _can_be_resumed(draft: Path) -> bool:
    """Tell whether a draft is intact, and we may read and write its write-ahead log, which another user may own."""
    if (log := _write_ahead_log_of(draft)).exists() and not os.access(log, os.R_OK | os.W_OK):
        return False
    return draft.stat().st_mtime == _MTIME_OF_A_NEW_DRAFT or not integrity.find_damage(draft)


def _is_written(draft: Path) -> bool:
    return draft.stat().st_mtime != _MTIME_OF_A_NEW_DRAFT or _write_ahead_log_of(draft).exists()


def _write_ahead_log_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.wal")


def write_draft(ledger: Path, position: Position, target: Path) -> None:
    """Write a copy of a ledger with this release's tables, or a blank ledger if there is none to copy."""
    if not ledger.is_symlink() and not ledger.exists():
        write_blank_ledger(target)
        return
    # A damaged ledger must not be copied, because the generations made from it would replace the intact ones.
    if damage := integrity.find_damage(ledger):
        raise integrity.damage_error(ledger, damage)
    shutil.copyfile(ledger, target)
    if not position.has_current_definitions:
        with open_for_writing(target) as database:
            schema.upgrade_tables(database)
