"""The derivation `releases`: each release's series and predecessor, and the commits that it contains.

Most updates move no tag, so the code that computes these is imported only when one does.
"""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange


def keep_up(database: Database, _change: HistoryChange | None) -> None:
    """Recompute all releases if a tag was added, moved or deleted, because any series may continue any other."""
    if database.value("releases/derived/releases.have_tags_moved"):
        from gitledger.topics.releases.contents import store_releases

        store_releases(database)
