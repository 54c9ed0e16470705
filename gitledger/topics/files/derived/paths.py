"""Stores the role, such as source, test or doc, of every path in the history."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.files.roles import role_finder


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Add the paths that the new commits change, and those that are new at HEAD."""
    new_in_update = {"hashes": change and change.arrived, "head_paths": change and change.added_or_deleted_paths}
    add_paths(database, database.column("files/derived/paths.unknown", **new_in_update))


def add_paths(database: Database, paths: list[str]) -> None:
    """Store the roles of some paths that have none yet."""
    if paths:
        database.append("derived.paths", ["path", "role"], list(zip(paths, roles_of(database, paths), strict=True)))


def roles_of(database: Database, paths: list[str]) -> list[str]:
    """Return the role of each path, under the settings that the ledger has."""
    return list(map(role_finder(role_globs(database)), paths))


def role_globs(database: Database) -> dict[str, list[str]]:
    """Return the globs that the settings give each role."""
    return dict(database.rows("files/derived/paths.role_globs"))
