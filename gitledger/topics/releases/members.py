"""The packages in a commit's tree, or *members*: which one a tag's prefix names, and which others each depends on."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from gitledger.topics.releases.manifests import (
    Manifest,
    is_outside_packages,
    kind_of_manifest,
    normalised_name,
    read_manifest,
    short_name,
)


class Members:
    """An index of the manifests in one commit, which `put` moves on to the next commit.

    A manifest is read only when a lookup needs it, and is not read again until it changes.
    """

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        """`read` returns the content of a blob, or None if that cannot be read."""
        self._read = read
        self._manifests: dict[str, Manifest] = {}
        self._unread: dict[str, str] = {}
        self._by_folder = defaultdict[str, set[str]](set)
        self._by_name = defaultdict[str, set[str]](set)
        self._needed: dict[str, list[str]] = {}

    def put(self, path: str, blob: str | None) -> None:
        """Record that a manifest now has this blob, or with None, that it was deleted. Other files are ignored."""
        if not kind_of_manifest(path):
            return
        self._needed.clear()
        self._by_name[short_name(self._manifests.pop(path, Manifest()).name)].discard(path)
        self._unread.pop(path, None)
        namesakes = self._by_folder[short_name(posixpath.dirname(path))]
        if not blob:
            namesakes.discard(path)
            return
        namesakes.add(path)
        if not is_outside_packages(posixpath.dirname(path)):
            self._unread[path] = blob

    def manifest(self, path: str) -> Manifest:
        """Return what a manifest declares. One among docs, examples or tests is never read, and counts as empty."""
        if blob := self._unread.pop(path, None):
            self._manifests[path] = read_manifest(path, self._read(blob))
            self._by_name[short_name(self._manifests[path].name)].add(path)
        return self._manifests.get(path, Manifest())

    def paths(self) -> list[str]:
        """Return the paths of all manifests, except those among docs, examples, tests and vendored code."""
        self._read_all()
        return sorted(self._manifests)

    def at_root(self) -> str | None:
        """Return the path of the root's manifest. If there are several, prefer one that declares a package."""
        named = [path for path in self._by_folder[""] if self.manifest(path).name]
        return self._best(named or self._by_folder[""])

    def find(self, prefix: str) -> str | None:
        """Return the path of the manifest of the package that tags with this prefix release, or None.

        A manifest that declares exactly this name is best. Next comes one that declares it in another scope, and then
        one that is merely in a folder of this name.
        """
        plain, short = normalised_name(prefix), short_name(prefix)
        namesakes = self._by_folder[short]
        if "/" in prefix and (in_folder := [path for path in namesakes if posixpath.dirname(path) == prefix]):
            return min(in_folder)  # Go's tags have the module's whole path, as in `sdk/metric/v1.2.0`.
        namesakes = {path for path in namesakes if not is_outside_packages(posixpath.dirname(path))}
        if found := self._best([path for path in namesakes if normalised_name(self.manifest(path).name) == plain]):
            return found
        self._read_all()
        # The private root of a workspace often borrows the name of its main member.
        roots = {path for path in self._by_name[short] if "/" not in path and self._manifests[path].is_private}
        declaring = self._by_name[short] - roots
        exactly = [path for path in declaring if normalised_name(self._manifests[path].name) == plain]
        choices = (exactly, declaring & namesakes, declaring, roots, namesakes)
        return next(filter(None, map(self._best, choices)), None) or self._best(list(self._with_shared_prefix(short)))

    def needed_folders(self, path: str) -> list[str]:
        """Return the folders of the members that a package depends on, directly or indirectly."""
        self._read_all()
        found, waiting = {path}, [path]
        while waiting:
            new = set(self._directly_needed(waiting.pop())) - found
            found |= new
            waiting += new
        return sorted({posixpath.dirname(each) for each in found} - {posixpath.dirname(path)})

    def _directly_needed(self, path: str) -> list[str]:
        if path not in self._needed:
            renames = dict(self.manifest(posixpath.basename(path)).renames)
            needs = [renames.get(name, name) for name in self.manifest(path).needs]
            self._needed[path] = [member for name in needs if (member := self._member_called(name, path))]
        return self._needed[path]

    def _member_called(self, name: str, dependent: str) -> str | None:
        """Return the manifest of a dependency that the manifest at `dependent` names, or None if it is no member."""
        if dependent.endswith((".gradle", ".gradle.kts")):  # Gradle calls the project in folder a/b `a:b`.
            folder = name.replace(":", "/")
            return self._best([each for each in self._by_folder[short_name(folder)] if f"{folder}/" in each])
        declaring = self._by_name.get(short_name(name), ())
        return self._best(
            [each for each in declaring if normalised_name(self._manifests[each].name) == normalised_name(name)]
        )

    def _with_shared_prefix(self, short: str) -> Iterator[str]:
        """Yield the manifests whose package is named `short` after a prefix that other packages have too.

        For `cart`, that finds `Shop.Cart` if there is also a `Shop` or a `Shop.Tax`.
        """
        names = [name for name, paths in self._by_name.items() if paths]
        for name in (each for each in names if each.endswith(f"-{short}")):
            shared = name.removesuffix(short)
            if any(f"{other}-".startswith(shared) for other in names if other != name):
                yield from self._by_name[name]

    def _read_all(self) -> None:
        for path in list(self._unread):
            self.manifest(path)

    def _best(self, paths: Collection[str]) -> str | None:
        """Choose among manifests: a publishable one before a private one, and then the one nearest to the root."""
        return min(paths, key=lambda path: (self.manifest(path).is_private, path.count("/"), path), default=None)
