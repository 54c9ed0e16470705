"""Gives a role to entity files that no commit is known to change, as at the boundary of a shallow clone."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.files.derived.paths import add_paths


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Add the entity files of the new commits to `derived.paths`, unless it has them already."""
    add_paths(database, database.column("entities/derived/entity_paths.unknown", hashes=change and change.arrived))
