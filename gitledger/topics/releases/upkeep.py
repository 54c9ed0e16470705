"""The derivations `packages`, which finds each tag's manifest, and `releases`, which says what each release holds.

Most updates move no tag, so the code that does the work is imported only when there is some.
"""

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change


def keep_up_packages(database: Database, change: Change | None, git: SealedGit, config: Config) -> None:
    """Find the manifests of the tags that have come or moved."""
    if change is None:
        database.append("derived.package_settings", ["series", "folder"], list(config.package_folders.items()))
        database.append("derived.series_aliases", ["prefix", "series"], list(config.series.by_prefix.items()))
    if database.value("releases/derived/packages.have_tags_moved"):
        from gitledger.topics.releases.tagged_manifests import store_tagged_manifests

        store_tagged_manifests(database, git, config)


def keep_up_releases(database: Database, _change: Change | None) -> None:
    """Work through all releases again if a tag has come, moved or gone, because any series may continue another."""
    if database.value("releases/derived/releases.have_tags_moved"):
        from gitledger.topics.releases.contents import store_releases

        store_releases(database)
