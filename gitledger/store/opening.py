"""Opening a published ledger, and saying why where that cannot be done."""

from contextlib import ExitStack
from pathlib import Path

import duckdb

from gitledger import sqlfiles
from gitledger.errors import IncompatibleLedgerError, StoreError
from gitledger.machine import address_space_cap
from gitledger.store import integrity
from gitledger.store.database import Database
from gitledger.store.generations import is_generation

_HINT_TO_USE_ANOTHER_PATH = "It was left as it is. Give --db another path."


def open_for_reading(path: Path) -> duckdb.DuckDBPyConnection:
    """Open a ledger of this format or an older one."""
    with ExitStack() as unless_returned:
        connection = unless_returned.enter_context(_connect(path))
        try:
            [version] = Database(connection).column("store/schema.format_version")
        except duckdb.ProgrammingError as error:
            raise IncompatibleLedgerError(
                f"{path} is a database, but not a ledger", _HINT_TO_USE_ANOTHER_PATH
            ) from error
        if version > sqlfiles.format_version():
            cause = f"{path} was written by a newer version of gitledger, in format {version}"
            raise IncompatibleLedgerError(cause, "Upgrade gitledger.")
        # DuckDB knows the memory of the machine and of a container, but ignores `ulimit -v`. It gets a third of that
        # limit, because code and threads take most of the address space.
        if cap := address_space_cap():
            Database(connection).run("store.limit_memory", size=f"{cap // 3} bytes")
        unless_returned.pop_all()
    return connection


def _connect(path: Path) -> duckdb.DuckDBPyConnection:
    is_ours = is_generation(target := path.resolve())
    if not is_ours and not path.exists():
        cause = f"{path} links to {path.readlink()}, which is gone"
        raise StoreError(cause, "Restore that file, or delete the link to start afresh.")
    try:
        # Given a plain path, DuckDB follows the link, so a new connection sees the new generation. Any other file gets
        # the prefix `duckdb:`, without which DuckDB would also open a CSV or SQLite file as a database.
        return duckdb.connect(f"{'' if is_ours else 'duckdb:'}{path}", read_only=True)
    except duckdb.Error as error:
        if is_ours and path.resolve() != target:  # A writer has retired that generation just now.
            return _connect(path)
        if "Conflicting lock" in str(error) or "different configuration" in str(error):
            cause = f"another program or connection holds {path} read-write, or with other settings: {error}"
            raise StoreError(cause, "Close it there, and open it read-only: `duckdb -readonly`.") from error
        if "Permission denied" in str(error):
            raise StoreError(f"cannot read {path}: permission denied", "Check its permissions.") from error
        if is_ours and (damage := integrity.find_damage(path)):
            raise integrity.damage_error(path, damage) from error
        raise IncompatibleLedgerError(
            f"{path} is not a ledger that can be opened: {error}", _HINT_TO_USE_ANOTHER_PATH
        ) from error
