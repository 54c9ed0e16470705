"""Reads manifests. Most updates move no tag and change no manifest, so the code for that is imported only then."""

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

MANIFEST_ENDINGS = (
    *("Cargo.toml", "pyproject.toml", "package.json", "deno.json", "jsr.json", "composer.json", "pubspec.yaml"),
    *("Chart.yaml", "setup.cfg", "pom.xml", "build.gradle", "build.gradle.kts", "go.mod", "mix.exs", "setup.py"),
    *("Package.swift", ".gemspec", ".csproj", ".fsproj", ".podspec", ".cabal", ".opam"),
)
"""How the paths of manifests end. These stand here since every update asks, and their readers are slow to import."""
_SQL = "releases/derived/packages"


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, config: Config) -> None:
    """Find the manifests of the tags that have come or moved, and what the packages at HEAD depend on."""
    if change is None:
        database.append("derived.package_settings", ["series", "folder"], list(config.package_folders.items()))
        database.append("derived.series_aliases", ["prefix", "series"], list(config.series.by_prefix.items()))
    if have_tags_moved := database.value(f"{_SQL}.have_tags_moved"):
        from gitledger.topics.releases.tagged_manifests import store_tagged_manifests

        store_tagged_manifests(database, git, config)
    may_differ = have_tags_moved or (change and any(path.endswith(MANIFEST_ENDINGS) for path in change.head_paths))
    if may_differ and database.value(f"{_SQL}.has_packages"):
        from gitledger.topics.releases.tagged_manifests import store_needs_at_head

        store_needs_at_head(database, git)
