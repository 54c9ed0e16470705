"""What a ledger holds, and what it lacks."""

from attrs import evolve

from gitledger.records import Status
from gitledger.store import Store
from gitledger.store.database import Database
from gitledger.store.schema import stored_format


def status_of_files(store: Store, is_current: bool | None) -> Status:
    """Return what can be said of a ledger without opening it."""
    watcher = store.watcher()
    return Status(str(store.path), is_current, bool(watcher), watcher)


def with_contents(status: Status, store: Store, database: Database) -> Status:
    """Add what an open ledger holds. The format is that of the file, which may have been upgraded for reading."""
    with store.reading() as stored:
        format_version = stored_format(stored)
    [contents] = database.records("ledger.status")
    return evolve(status, size_bytes=store.path.stat().st_size, format_version=format_version, **contents)


def is_shallow(database: Database) -> bool:
    """Tell whether history is cut off, because the repository is a shallow clone."""
    return database.column("ledger.is_shallow") == [True]
