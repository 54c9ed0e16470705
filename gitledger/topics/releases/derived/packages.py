"""Finds each tag's manifest. Most updates move no tag, so the code for that is imported only when one does."""

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change


def keep_up(database: Database, change: Change | None, git: SealedGit, config: Config) -> None:
    """Find the manifests of the tags that have come or moved."""
    if change is None:
        database.append("derived.package_settings", ["series", "folder"], list(config.package_folders.items()))
        database.append("derived.series_aliases", ["prefix", "series"], list(config.series.by_prefix.items()))
    if database.value("releases/derived/packages.have_tags_moved"):
        from gitledger.topics.releases.tagged_manifests import store_tagged_manifests

        store_tagged_manifests(database, git, config)
