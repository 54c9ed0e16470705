"""Stores for each path whether it is code, indentation-sensitive or hidden, so that SQL can use those facts."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.files.languages import is_code, language_of


def keep_up(database: Database, _change: HistoryChange | None) -> None:
    """Add a row for each path that is new in `derived.paths`."""
    paths = database.column("files/derived/path_kinds.unknown")
    rows = [(path, is_code(path), language_of(path).is_indented, "/." in f"/{path}") for path in paths]
    database.append("derived.path_kinds", ["path", "is_code", "is_indented", "is_hidden"], rows)
