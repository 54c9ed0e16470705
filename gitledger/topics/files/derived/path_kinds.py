"""Stores what the table of languages says of each path, for the views to use."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.files.languages import is_code, language_of


def keep_up(database: Database, _change: HistoryChange | None) -> None:
    """Add the paths that have just got their roles."""
    paths = database.column("files/derived/path_kinds.unknown")
    rows = [(path, is_code(path), language_of(path).is_indented, "/." in f"/{path}") for path in paths]
    database.append("derived.path_kinds", ["path", "is_code", "is_indented", "is_hidden"], rows)
