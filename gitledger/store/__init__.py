"""The ledger on disk. Only this package opens DuckDB files, and `Store` is its entry point.

DuckDB allows a file one writer or many readers, never both. So each update works on a draft that no
reader knows of, and publishes it as the next generation by swapping a link.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import duckdb

from gitledger.errors import LedgerBusyError, StoreError, is_lack_of_memory
from gitledger.store import integrity, locks
from gitledger.store.database import Database
from gitledger.store.generations import Generations, Share, link_of
from gitledger.store.opening import open_for_reading
from gitledger.store.position import Position, read_position

UNUSABLE_IN_PATH = re.compile(r"[?\\\ud800-\udfff]")
"""The characters that DuckDB does not accept in the path of a file that it writes."""


class Store:
    """A ledger's path, and the folder beside it that holds the generations."""

    def __init__(self, path: Path, share: Share) -> None:
        self.path = link_of(path.absolute().parent.resolve() / path.name)
        if UNUSABLE_IN_PATH.search(str(self.path)):
            cause = f"DuckDB cannot write to {self.path}, which has a ?, a backslash or a byte that is not UTF-8"
            raise StoreError(cause, "Give --db another path.")
        self.share = share
        self.generations = Generations(self.path, share)
        self.folder = self.generations.folder
        self.scratch = self.folder / "scratch"
        self._cached_position: tuple[Path, Position] | None = None

    def exists(self) -> bool:
        """Tell whether anything has been published."""
        return os.path.lexists(self.path)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open the published generation for reading."""
        if not self.exists():
            remedy = "go on from its newest generation" if self.generations.newest_first() else "make it"
            raise StoreError(f"there is no ledger at {self.path}", f"Run `gitledger index` to {remedy}.")
        with self._reporting_damage():
            return open_for_reading(self.path)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Provide the published generation. A query in the block that runs into damage raises DamagedLedgerError."""
        with self.connect() as connection, self._reporting_damage():
            yield Database(connection)

    def position(self) -> Position:
        """Return the position of the published generation. It is cached, because a generation never changes."""
        if not self.exists():
            return Position()
        if (cached := self._cached_position) and cached[0] == self.path.resolve() and cached[0].exists():
            return cached[1]
        with self.reading_with_position() as (_, position):
            return position

    def needs_recovery(self, purpose: str) -> bool:
        """Tell whether an update has work although the repository has not changed.

        There may be data to salvage from a damaged file. Or a writer was interrupted, and the files that it left may
        hold text that must be erased.
        """
        if self.has_salvage():
            return True
        if not os.access(self.folder, os.W_OK):
            return False
        if self.generations.is_unfinished():
            return True
        if not self.scratch.is_dir():
            return False
        from gitledger.store.publishing import has_abandoned_draft  # Most commands need not load this.

        return has_abandoned_draft(self, purpose)

    def note_published(self, generation: Path, position: Position) -> None:
        """Cache the position of a generation that was just written, so that the file need not be opened to read it."""
        self._cached_position = (generation, position)

    @contextmanager
    def writer_lock(self, timeout: float | None) -> Iterator[None]:
        """Hold the writer's lock. A failure to write within the block becomes a StoreError."""

        def busy(process: str) -> Exception:
            return LedgerBusyError(f"process {process} is writing {self.path}", "Wait for it to finish.")

        with self._explaining_failed_writes(), self._lock("writer.lock", timeout, busy):
            yield

    @contextmanager
    def watcher_lock(self) -> Iterator[None]:
        """Hold the lock that allows only one `watch` on this ledger."""

        def busy(process: str) -> Exception:
            return LedgerBusyError(f"process {process} already watches {self.path}", "Use that one, or stop it first.")

        # `status` takes the lock for a moment to see whether it is held, so we wait a little.
        with self._explaining_failed_writes(), self._lock("watcher.lock", 0.2, busy):
            yield

    def watcher(self) -> str | None:
        """Return the id of the process that watches this ledger, if one does."""
        return locks.holder(self.folder / "watcher.lock")

    @contextmanager
    def reading_with_position(self) -> Iterator[tuple[Database, Position]]:
        """Provide the published generation with its position. They match even if a writer publishes meanwhile."""
        generation = self.path.resolve()
        with self.reading() as database:
            is_link_unchanged = generation == self.path.resolve()
            cached = self._cached_position if is_link_unchanged else None
            if not cached or cached[0] != generation:
                cached = (generation, read_position(database))
                self._cached_position = cached if is_link_unchanged else None
            yield database, cached[1]

    def has_salvage(self) -> bool:
        """Tell whether a damaged file or a journal may have something that the published generation lacks."""
        return bool(self.generations.to_salvage() or self.generations.journals_after(self.position().update_id))

    def _lock(
        self, name: str, timeout: float | None, refusal: Callable[[str], Exception]
    ) -> AbstractContextManager[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (lock := self.folder / name).exists():
            lock.touch()
        self.share(self.folder.parent, self.folder, lock)
        return locks.hold(lock, timeout, refusal)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        """Check the file when a query fails, because DuckDB's errors do not tell damage from other faults."""
        try:
            yield
        except (duckdb.ProgrammingError, duckdb.InterruptException):
            raise
        except duckdb.Error as error:
            if not is_lack_of_memory(error) and (damage := integrity.find_damage(self.path)):
                raise integrity.damage_error(self.path, damage) from error
            raise

    @contextmanager
    def _explaining_failed_writes(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if is_lack_of_memory(error):
                cause = f"there is not enough memory to update {self.path}"
                hint = "Free some, raise any limit on it, or use `index --jobs 1`."
            elif isinstance(error, OSError | duckdb.OperationalError | duckdb.FatalException):
                reason = error.strerror if isinstance(error, OSError) else str(error).split("Original error: ")[-1]
                cause = f"cannot write {self.path}: {reason}"
                hint = "Free some space, check the permissions, or give --db another path."
            else:
                raise
            if self.exists():
                hint = f"The ledger is as it was, and --no-update reads it so. {hint}"
            raise StoreError(cause, hint) from error
