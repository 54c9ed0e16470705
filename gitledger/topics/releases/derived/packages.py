"""The derivation `packages`: the manifest of each tag's package, and the dependencies between packages at HEAD.

Most updates move no tag and change no manifest, so the code that reads manifests is imported only when it is needed.
"""

from typing import TYPE_CHECKING, NamedTuple

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

if TYPE_CHECKING:
    from gitledger.topics.releases.tags import Scheme


class ManifestKind(NamedTuple):
    """How one kind of manifest is read, and how its ecosystem orders versions."""

    reader: str
    """The key of its reader in `manifests.py`."""
    scheme: "Scheme | None" = None
    """None stands for the general order of versions, which fits Maven and RubyGems."""


# This table is here, and not beside the readers, because every update needs it and the readers are slow to import.
MANIFEST_KINDS = {
    "Cargo.toml": ManifestKind("cargo", "semver"),
    "pyproject.toml": ManifestKind("pyproject", "pep440"),
    "package.json": ManifestKind("npm", "semver"),
    "deno.json": ManifestKind("npm", "semver"),
    "jsr.json": ManifestKind("npm", "semver"),
    "composer.json": ManifestKind("composer"),
    "pubspec.yaml": ManifestKind("pub", "semver"),
    "Chart.yaml": ManifestKind("helm", "semver"),
    "setup.cfg": ManifestKind("setuptools config", "pep440"),
    "pom.xml": ManifestKind("maven"),
    "build.gradle": ManifestKind("gradle"),
    "build.gradle.kts": ManifestKind("gradle"),
    "go.mod": ManifestKind("go", "semver"),
    "mix.exs": ManifestKind("mix", "semver"),
    "setup.py": ManifestKind("setuptools script", "pep440"),
    "Package.swift": ManifestKind("swift", "semver"),
    ".gemspec": ManifestKind("gem"),
    ".csproj": ManifestKind("msbuild", "semver"),
    ".fsproj": ManifestKind("msbuild", "semver"),
    ".podspec": ManifestKind("name only"),
    ".cabal": ManifestKind("name only"),
    ".opam": ManifestKind("name only"),
}
"""Every kind of manifest, by its file name, or by its extension if the file is named after its package."""
MANIFEST_ENDINGS = tuple(MANIFEST_KINDS)
_SQL = "releases/derived/packages"


def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, config: Config) -> None:
    """Find the manifests of new and moved tags, and what the packages at HEAD depend on."""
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
