"""Reads manifests. Most updates move no tag and change no manifest, so the code for that is imported only then."""

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change
from gitledger.topics.files.roles import is_dependency_file

_SQL = "releases/derived/packages"


def keep_up(database: Database, change: Change | None, git: SealedGit, config: Config) -> None:
    """Find the manifests of the tags that have come or moved, and what the packages at HEAD depend on."""
    if change is None:
        database.append("derived.package_settings", ["series", "folder"], list(config.package_folders.items()))
        database.append("derived.series_aliases", ["prefix", "series"], list(config.series.by_prefix.items()))
    if have_tags_moved := database.value(f"{_SQL}.have_tags_moved"):
        from gitledger.topics.releases.tagged_manifests import store_tagged_manifests

        store_tagged_manifests(database, git, config)
    may_differ = have_tags_moved or (change and any(map(is_dependency_file, change.head_paths)))
    if may_differ and database.value(f"{_SQL}.has_packages"):
        from gitledger.topics.releases.tagged_manifests import store_needs_at_head

        store_needs_at_head(database, git)
