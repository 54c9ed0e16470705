"""Finding the manifest of each tag's package, as it was in the tagged commit."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from gitledger.config import Config
from gitledger.errors import GitError
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_in_turn
from gitledger.git.process import GitKilledError
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.releases.manifests import MANIFEST_ENDINGS, Manifests
from gitledger.topics.releases.tags import read_tag

_MOST_BYTES = 1 << 20


def store_tagged_manifests(database: Database, git: SealedGit, config: Config) -> None:
    """Bring `derived.tagged_manifests` in line with the tags."""
    database.run("releases/derived/packages.forget_moved")
    tags = database.rows("releases/derived/packages.tags")
    # A tag without a version has a prefix too, in case the settings make it a release.
    versions = {name: version for name, *_ in tags if (version := read_tag(name, ()) or read_tag(name, ["*"]))}
    plain = [name for name, version in versions.items() if not version.series and version.numbers]
    # Tags without a prefix are the root's. Only the last one's package matters, as a series with one may continue it.
    last_plain = plain[-1:] if len(plain) < len(versions) else []
    wanted: dict[str, dict[str, list[str]]] = {}
    for name, commit, is_known in tags:
        prefix = versions[name].series
        if name in last_plain or (prefix and not is_known):
            alias = config.series.by_prefix.get(prefix.lower())
            wanted.setdefault(commit, {})[name] = [each for each in (prefix, alias) if each]
    database.run("releases/derived/packages.forget_manifests", names=plain)
    rows = list(_find_manifests(git, wanted)) if wanted else []
    database.append("derived.tagged_manifests", ["name", "manifest", "package"], rows)
    database.run("releases/derived/packages.follow_tags")


def _find_manifests(git: SealedGit, wanted: Mapping[str, Mapping[str, Sequence[str]]]) -> Iterator[tuple[str, ...]]:
    """Yield each tag that has a manifest, with it and its package. `wanted` has the prefixes by commit and tag."""
    with BlobReader(git) as blobs:
        manifests = Manifests(partial(blobs.read, limit=_MOST_BYTES))
        try:
            for commit, entries in compare_in_turn(git, list(wanted), MANIFEST_ENDINGS):
                for entry in entries:
                    manifests.put(entry.path, entry.blob)
                for name, prefixes in wanted[commit].items():
                    found = next(filter(None, map(manifests.find, prefixes)), None) if prefixes else manifests.at_root()
                    if found:
                        yield name, found, manifests.name_in(found)
        except GitError as error:
            # In a clone that lacks trees, the names of folders have to do.
            if isinstance(error, GitKilledError) or not git.find_missing(wanted):
                raise
