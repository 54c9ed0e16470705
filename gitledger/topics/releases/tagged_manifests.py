"""Finding the manifest of each tag's package as it was in the tagged commit, and what HEAD's packages depend on."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_in_turn
from gitledger.git.process import GitKilledError
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.releases.derived.packages import MANIFEST_ENDINGS
from gitledger.topics.releases.manifests import MANIFEST_PATTERN, MAX_MANIFEST_BYTES
from gitledger.topics.releases.members import Members
from gitledger.topics.releases.tags import read_tag

_SQL = "releases/derived/packages"


def store_tagged_manifests(database: Database, git: SealedGit, config: Config) -> None:
    """Update `derived.tagged_manifests` for the tags that were added, moved or deleted."""
    database.run(f"{_SQL}.forget_moved")
    tags = database.rows(f"{_SQL}.tags")
    # Tags without a version are read too, because the setting `releases` may make them releases.
    versions = {name: version for name, *_ in tags if (version := read_tag(name, ()) or read_tag(name, ["*"]))}
    unprefixed = [name for name, version in versions.items() if not version.series and version.numbers]
    # Tags without a prefix belong to the root, and only the manifest of the latest is read. Even that is needed only if
    # there are other series, or if there are pre-releases, whose order depends on the ecosystem.
    root_matters = len(unprefixed) < len(versions) or any(versions[name].is_prerelease for name in unprefixed)
    last_unprefixed = unprefixed[-1:] if root_matters else []
    wanted: dict[str, dict[str, list[str]]] = {}
    for name, commit, is_known in tags:
        prefix = versions[name].series
        if name in last_unprefixed or (prefix and not is_known):
            alias = config.series.by_prefix.get(prefix.lower())
            wanted.setdefault(commit, {})[name] = [each for each in (prefix, alias) if each]
    database.run(f"{_SQL}.forget_manifests", names=unprefixed)
    rows = list(_find_manifests(git, wanted)) if wanted else []
    database.append("derived.tagged_manifests", ["name", "manifest", "package", "is_private", "needs"], rows)
    database.run(f"{_SQL}.follow_tags")


def store_needs_at_head(database: Database, git: SealedGit) -> None:
    """Refill `derived.needed_folders` from HEAD. A package may have gained a dependency since its last release."""
    database.run(f"{_SQL}.forget_needs")
    with BlobReader(git) as blobs:
        members = Members(partial(blobs.read, limit=MAX_MANIFEST_BYTES))
        for path, blob in database.rows(f"{_SQL}.manifests_at_head", manifest_pattern=MANIFEST_PATTERN):
            members.put(path, blob)
        rows = {(posixpath.dirname(path), each) for path in members.paths() for each in members.needed_folders(path)}
    database.append("derived.needed_folders", ["folder", "needed"], sorted(rows))


def _find_manifests(git: SealedGit, wanted: Mapping[str, Mapping[str, Sequence[str]]]) -> Iterator[tuple[Any, ...]]:
    """Yield a row of `derived.tagged_manifests` for each tag whose package has a manifest.

    `wanted` maps each commit to its tags, and each tag to the prefixes to look for. No prefixes means the root.
    """
    with BlobReader(git) as blobs:
        members = Members(partial(blobs.read, limit=MAX_MANIFEST_BYTES))
        try:
            for commit, entries in compare_in_turn(git, list(wanted), MANIFEST_ENDINGS):
                for entry in entries:
                    members.put(entry.path, entry.blob)
                for name, prefixes in wanted[commit].items():
                    found = next(filter(None, map(members.find, prefixes)), None) if prefixes else members.at_root()
                    if found:
                        manifest, needs = members.manifest(found), members.needed_folders(found) if "/" in found else []
                        yield name, found, manifest.name, manifest.is_private, needs
        except GitError as error:
            # A partial clone may lack the trees. That is no error: the packages are then guessed from folder names.
            if isinstance(error, GitKilledError) or not git.find_missing(wanted):
                raise
