"""The packages of a commit: the one that a tag's prefix stands for, and those that each depends on."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from gitledger.topics.releases.manifests import (
    Manifest,
    is_aside,
    kind_of_manifest,
    plain_name,
    read_manifest,
    short_name,
)


class Members:
    """The manifests of one commit after another. Each version of one is read only if a search needs it."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._manifests: dict[str, Manifest] = {}
        self._unread: dict[str, str] = {}
        self._by_folder = defaultdict[str, set[str]](set)
        self._by_name = defaultdict[str, set[str]](set)
        self._needed: dict[str, list[str]] = {}

    def put(self, path: str, blob: str | None) -> None:
        """Note that a file has changed. Without a blob, it is gone."""
        if not kind_of_manifest(path):
            return
        self._needed.clear()
        self._by_name[short_name(self._manifests.pop(path, Manifest()).name)].discard(path)
        self._unread.pop(path, None)
        neighbours = self._by_folder[short_name(posixpath.dirname(path))]
        if not blob:
            neighbours.discard(path)
            return
        neighbours.add(path)
        if not is_aside(posixpath.dirname(path)):
            self._unread[path] = blob

    def manifest(self, path: str) -> Manifest:
        """Return what a manifest says. One that lies aside is never read."""
        if blob := self._unread.pop(path, None):
            self._manifests[path] = read_manifest(path, self._read(blob) or b"")
            self._by_name[short_name(self._manifests[path].name)].add(path)
        return self._manifests.get(path, Manifest())

    def paths(self) -> list[str]:
        """Return all the manifests that do not lie aside."""
        self._read_all()
        return sorted(self._manifests)

    def at_root(self) -> str | None:
        """Return the root's manifest. Of several, it is one that declares a package."""
        named = [path for path in self._by_folder[""] if self.manifest(path).name]
        return self._nearest(named or self._by_folder[""])

    def find(self, prefix: str) -> str | None:
        """Return the manifest of the package that tags with this prefix release."""
        plain, short = plain_name(prefix), short_name(prefix)
        namesakes = self._by_folder[short]
        if "/" in prefix and (there := [path for path in namesakes if posixpath.dirname(path) == prefix]):
            return min(there)  # Go's tags spell out the folder.
        namesakes = {path for path in namesakes if not is_aside(posixpath.dirname(path))}
        if found := self._nearest([path for path in namesakes if plain_name(self.manifest(path).name) == plain]):
            return found
        self._read_all()
        # The private root of a workspace often borrows the name of its main member.
        roots = {path for path in self._by_name[short] if "/" not in path and self._manifests[path].is_private}
        declaring = self._by_name[short] - roots
        exactly = [path for path in declaring if plain_name(self._manifests[path].name) == plain]
        choices = (exactly, declaring & namesakes, declaring, roots, namesakes)
        return next(filter(None, map(self._nearest, choices)), None) or self._nearest(list(self._in_a_family(short)))

    def needed_folders(self, path: str) -> list[str]:
        """Return the folders of the members that a package depends on, however indirectly."""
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

    def _member_called(self, name: str, asking: str) -> str | None:
        if asking.endswith((".gradle", ".gradle.kts")):  # Gradle's projects are called by their folders, as in `a:b`.
            folder = name.replace(":", "/")
            return self._nearest([each for each in self._by_folder[short_name(folder)] if f"{folder}/" in each])
        declaring = self._by_name.get(short_name(name), ())
        return self._nearest([each for each in declaring if plain_name(self._manifests[each].name) == plain_name(name)])

    def _in_a_family(self, short: str) -> Iterator[str]:
        """Yield the packages whose name is this after the words that others begin with, as with `Shop.Cart`."""
        names = [name for name, paths in self._by_name.items() if paths]
        for name in (each for each in names if each.endswith(f"-{short}")):
            family = name.removesuffix(short)
            if any(f"{other}-".startswith(family) for other in names if other != name):
                yield from self._by_name[name]

    def _read_all(self) -> None:
        for path in list(self._unread):
            self.manifest(path)

    def _nearest(self, paths: Collection[str]) -> str | None:
        return min(paths, key=lambda path: (self.manifest(path).is_private, path.count("/"), path), default=None)
