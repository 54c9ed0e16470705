"""Groups the commits that are copies of each other. Nearly every question needs that, and few commits change it."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

_SQL = "fixes/derived/copy_groups"


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Group all commits again, unless none has left and those that came or moved resemble no other."""
    if not change or change.departed or database.value(f"{_SQL}.may_be_copies", hashes=change.arrived + change.moved):
        database.run(f"{_SQL}.regroup")
