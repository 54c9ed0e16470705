"""Says what each release holds. Most updates move no tag, so the code for that is imported only when one does."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange


def keep_up(database: Database, _change: HistoryChange | None) -> None:
    """Work through all releases again if a tag has come, moved or gone, because any series may continue another."""
    if database.value("releases/derived/releases.have_tags_moved"):
        from gitledger.topics.releases.contents import store_releases

        store_releases(database)
