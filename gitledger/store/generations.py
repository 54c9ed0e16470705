"""The ledger on disk: a symbolic link to the newest of some numbered files that are never written again.

DuckDB allows a file one writer or many readers, never both. So each update works on a copy that no
reader knows of, and publishes it by swapping the link.
"""

import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import duckdb

from gitledger import sqlfiles
from gitledger.errors import IncompatibleLedgerError, LedgerBusyError, StoreError
from gitledger.store import locks, recycling
from gitledger.store.database import Database, open_for_writing
from gitledger.store.position import Position, read_position
from gitledger.store.schema import migrate

# The random part keeps DuckDB, which caches open files by name, from mistaking a ledger that was
# deleted and made again for its predecessor.
_GENERATION = re.compile(r"(\d{9})-[0-9a-f]{8}\.duckdb")
_FOLDER_SUFFIX = ".d"
# Above this size a copy is slow, so a watcher keeps a third generation for the next update to recycle.
SPARE_ABOVE_BYTES = 16 << 20


class Store:
    """A ledger's path, and the folder beside it that holds the generations."""

    def __init__(self, path: Path) -> None:
        self.path = _own_link(path.absolute().parent.resolve() / path.name)
        if re.search("[?\ud800-\udfff]", str(self.path)):
            cause = f"DuckDB cannot write to {self.path}, which has a ? or a byte that is not UTF-8"
            raise StoreError(cause, "Give --db another path.")
        self.folder = self.path.with_name(self.path.name + _FOLDER_SUFFIX)
        self.scratch = self.folder / "scratch"
        self._is_watching = False
        self._seen: tuple[Path, int, Position] | None = None

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """Open the published generation for reading."""
        return self._open()[0]

    def position(self) -> Position:
        """Return how far the published generation has come."""
        return self._inspect()[1]

    def landmarks(self) -> list[str]:
        """Return commits by which the ledger's repository can be recognised."""
        with self.connect() as connection:
            return Database(connection).column("store.landmarks")

    @contextmanager
    def writer_lock(self, timeout: float | None) -> Iterator[None]:
        """Be the only writer. Inside, a failure to write becomes a StoreError."""

        def busy(process: str) -> Exception:
            return LedgerBusyError(f"process {process} is writing {self.path}", "Wait for it to finish.")

        with self._explained_failures(), self._lock("writer.lock", timeout, busy):
            yield

    @contextmanager
    def watcher_lock(self) -> Iterator[None]:
        """Be the only watcher."""

        def busy(process: str) -> Exception:
            return LedgerBusyError(f"process {process} already watches {self.path}", "Use that one, or stop it first.")

        # The short wait outlasts a `status` that is probing the lock.
        with self._explained_failures(), self._lock("watcher.lock", 0.2, busy):
            self._is_watching = True
            yield

    def watcher(self) -> str | None:
        """Return the id of the process that watches this ledger, if one does."""
        return locks.holder(self.folder / "watcher.lock")

    @contextmanager
    def next_generation(self) -> Iterator[Database]:
        """Offer a copy of the ledger, and publish it if all goes well. Needs the writer's lock."""
        version, _ = self._inspect()
        draft = self.scratch / "draft.duckdb"
        shutil.rmtree(self.scratch, ignore_errors=True)  # What a killed writer left.
        self.scratch.mkdir()
        try:
            if version:
                self._copy_to(draft)
            with open_for_writing(draft) as database:
                migrate(database, version)
                yield database
                position = read_position(database)
            self._seen = (self._publish(draft), sqlfiles.format_version(), position)
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)

    def _lock(
        self, name: str, timeout: float | None, refusal: Callable[[str], Exception]
    ) -> AbstractContextManager[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return locks.hold(self.folder / name, timeout, refusal)

    def _inspect(self) -> tuple[int, Position]:
        """Return the format version and position. A generation never changes, so it is read once."""
        if not self.exists():
            return 0, Position()
        current = self.path.resolve()
        if self._seen is None or self._seen[0] != current:
            connection, version = self._open()
            with connection:
                self._seen = (current, version, read_position(Database(connection)))
        return self._seen[1:]

    def _open(self) -> tuple[duckdb.DuckDBPyConnection, int]:
        if not self.exists():
            raise StoreError(f"there is no ledger at {self.path}", "Run `gitledger index` to make it.")
        if not self.path.exists():
            cause = f"{self.path} links to {self.path.readlink()}, which is gone"
            raise StoreError(cause, "Restore that file, or delete the link to start afresh.")
        elsewhere = "It was left as it is. Give --db another path."
        try:
            # Given a plain path, DuckDB follows the link, so a new connection sees the new generation.
            # The prefix keeps it from reading some CSV or SQLite file as if it were a database.
            prefix = "" if _GENERATION.fullmatch(self.path.resolve().name) else "duckdb:"
            connection = duckdb.connect(f"{prefix}{self.path}", read_only=True)
        except duckdb.Error as error:
            raise IncompatibleLedgerError(
                f"{self.path} is not a ledger that can be opened: {error}", elsewhere
            ) from error
        try:
            [version] = Database(connection).column("store.format_version")
        except duckdb.Error as error:
            connection.close()
            raise IncompatibleLedgerError(f"{self.path} is a database, but not a ledger", elsewhere) from error
        if version > sqlfiles.format_version():
            connection.close()
            cause = f"{self.path} was written by a newer version of gitledger, in format {version}"
            raise IncompatibleLedgerError(cause, "Upgrade gitledger.")
        return connection, version

    def _generations(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if _GENERATION.fullmatch(path.name))

    def _copy_to(self, draft: Path) -> None:
        current = self.path.resolve()
        # The one before the current is left alone: a reader may have just followed the link to it.
        retired = [path for path in self._generations() if path.name < current.name][:-1]
        if retired and current.parent == self.folder:
            retired[-1].rename(draft)
            if recycling.is_unused(draft):
                draft.chmod(draft.stat().st_mode | 0o200)
                recycling.overwrite_differences(current, draft)
                return
            draft.unlink()
        shutil.copyfile(current, draft)

    def _publish(self, draft: Path) -> Path:
        older, current = self._generations(), self.path.resolve()
        number = int(older[-1].name.partition("-")[0]) + 1 if older else 1
        generation = self.folder / f"{number:09}-{secrets.token_hex(4)}.duckdb"
        draft.chmod(draft.stat().st_mode & 0o444)
        _sync(draft)
        draft.rename(generation)
        _sync(self.folder)
        link = self.scratch / "link"
        link.symlink_to(generation.relative_to(self.path.parent))
        link.replace(self.path)
        _sync(self.path.parent)

        keeps_spare = self._is_watching and generation.stat().st_size > SPARE_ABOVE_BYTES
        kept = [path for path in older if path.name <= current.name][-2 if keeps_spare else -1 :]
        for path in set(older) - set(kept):
            path.unlink()
        return generation

    @contextmanager
    def _explained_failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            reason = error.strerror if isinstance(error, OSError) else str(error).split("Original error: ")[-1]
            hint = "The ledger is as it was. Free some space, check the permissions, or give --db another path."
            raise StoreError(f"cannot write {self.path}: {reason}", hint) from error


def _own_link(path: Path) -> Path:
    """A generation, or a user's link to one, stands for its ledger and must not be swapped in its place."""
    target = path.resolve()
    if _GENERATION.fullmatch(target.name):
        owner = Path(str(target.parent).removesuffix(_FOLDER_SUFFIX))
        return owner if owner.is_symlink() else path
    return path


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
