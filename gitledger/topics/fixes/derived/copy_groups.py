"""Groups the commits that are copies of each other. It is stored as most questions need it and it rarely changes."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

_SQL = "fixes/derived/copy_groups"


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Group all commits again. Skip that if no commit has left, and no new or moved commit may be a copy."""
    if not change or change.departed or database.value(f"{_SQL}.may_be_copies", hashes=change.arrived + change.moved):
        database.run(f"{_SQL}.regroup")
