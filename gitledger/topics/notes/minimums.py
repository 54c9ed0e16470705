"""Finds the commits that raise the minimum version of a language, runtime or peer dependency that a package needs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from gitledger.topics.notes.fragments import BlobChange
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.releases.manifests import INHERITED, Manifest, is_outside_packages, read_manifest

_CARGO = "Cargo.toml"
_WORKSPACE = "/"
_BOUND = re.compile(r"(<=?|!=| -(?= ))? {0,3}v?(\d{1,9}(?:\.\d{1,9})*)[\w.*-]*")


def minimum_of(version_range: str) -> tuple[int, ...] | None:
    """Return the lowest version that a version range allows, without trailing zeros.

    >>> minimum_of(">=3.10, !=3.9.*, <4"), minimum_of("^22.0.0 || ^20.19"), minimum_of("*")
    ((3, 10), (20, 19), None)
    """
    lower = (numbers for is_upper, numbers in _BOUND.findall(version_range) if not is_upper)
    return min(map(_without_trailing_zeros, lower), default=None)


def _without_trailing_zeros(version: str) -> tuple[int, ...]:
    numbers = [int(each) for each in version.split(".")]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)


def raised_minimum(old: Manifest, new: Manifest) -> str | None:
    """Return a requirement of the new manifest that some users of the old one do not meet, such as "node >=22"."""
    before = {name: minimum_of(version_range) for name, version_range in old.requirements}
    kept = ((name, version_range, was) for name, version_range in new.requirements if (was := before.get(name)))
    return next(
        (f"{name} {version_range}" for name, version_range, was in kept if was < (minimum_of(version_range) or ())),
        None,
    )


class RaisedMinimums(NamedTuple):
    """What some commits did to the minimum versions of one package."""

    by_commit: dict[str, str]
    """The new requirement of each commit that raises a minimum."""
    unreadable_manifests: set[str]
    """The edited manifests that cannot be read before or after those commits, and so may hide a raised minimum."""


class Minimums:
    """Searches the edits to manifests. `root_manifests` are the paths of all manifests that the root has had."""

    def __init__(self, files: ProjectFiles, edits: Iterable[BlobChange], root_manifests: Iterable[str]) -> None:
        self._root_manifests = list(root_manifests)
        self._read = cache(lambda path, name: read_manifest(path, files.content(name)))
        self._edits = defaultdict[tuple[str, str | None], list[BlobChange]](list)
        """The edits by commit and by the folder of the package that they may apply to, which is None for the root."""
        for edit in (each for each in edits if each.old_blob and each.blob):
            self._edits[edit.hash, _WORKSPACE if edit.path == _CARGO else posixpath.dirname(edit.path)].append(edit)
            if not is_outside_packages(edit.path):
                self._edits[edit.hash, None].append(edit)

    def raised_by(self, hashes: Sequence[str], folder: str | None) -> RaisedMinimums:
        """Return the minimums that some commits raise for a folder's package, or for the root's.

        The hashes must come oldest first.
        """
        places = (folder, _WORKSPACE) if folder else (None,)
        by_path = defaultdict[str, list[BlobChange]](list)
        for edit in (edit for each in hashes for place in places for edit in self._edits.get((each, place), ())):
            by_path[edit.path].append(edit)
        found = RaisedMinimums({}, set())
        for path, edits in by_path.items():
            first, last = self._ends(edits)
            if not last.is_readable:  # Merges are not among the edits, and one may have repaired the file.
                last = self._read(path, f"{hashes[-1]}:{path}")
            for chain in _chains(edits):
                raising = self._raising_edits(chain, first, last)
                found.by_commit.update(
                    (edit.hash, raised) for edit, raised in raising if self._applies_to(edit, folder)
                )
            is_member = not folder and "/" in path
            if _may_hide_a_minimum(first, last, is_member=is_member) and self._applies_to(edits[-1], folder):
                found.unreadable_manifests.add(path)
        return found

    def _raising_edits(
        self, chain: Sequence[BlobChange], first: Manifest, last: Manifest
    ) -> Iterator[tuple[BlobChange, str]]:
        """Yield each edit of a chain that raises a minimum, with the new requirement.

        An unreadable version is passed over, so the edit that repairs it is compared with the version before. If the
        chain itself starts or ends with one, the `first` or `last` version of the whole range stands in for it.
        """
        old, end = self._ends(chain)
        old = old if old.is_readable else first
        end = end if end.is_readable else last
        for edit in self._changing_requirements(chain):
            if (new := self._read(edit.path, edit.blob)).is_readable:
                # A minimum that is lowered again within the range does not affect users.
                if raised_minimum(old, end) and (raised := raised_minimum(old, new)):
                    yield edit, raised
                old = new

    def _ends(self, edits: Sequence[BlobChange]) -> tuple[Manifest, Manifest]:
        """Return a manifest as it is before the first of some edits, and after the last."""
        return self._read(edits[0].path, edits[0].old_blob), self._read(edits[0].path, edits[-1].blob)

    def _changing_requirements(self, chain: Sequence[BlobChange]) -> list[BlobChange]:
        """Return the edits of a chain that change a requirement. It bisects, since hardly any edit does."""
        old, new = self._ends(chain)
        if old.requirements == new.requirements:
            return []
        half = len(chain) // 2
        return (
            self._changing_requirements(chain[:half]) + self._changing_requirements(chain[half:]) if half else [*chain]
        )

    def _applies_to(self, edit: BlobChange, folder: str | None) -> bool:
        """Tell whether an edited manifest applies to a folder's package, or with no folder, to the root's."""
        if posixpath.dirname(edit.path) == (folder or ""):
            return True
        if folder:
            return ("Rust", INHERITED) in self._read(_CARGO, f"{edit.hash}:{folder}/{_CARGO}").requirements
        # The root of a workspace releases its members, so their manifests count. If the root is itself a package, a
        # manifest below it only belongs to some tool.
        roots = {path: self._read(path, f"{edit.hash}:{path}") for path in self._root_manifests}
        return posixpath.basename(edit.path) in roots and all(
            each.is_private or not each.name for each in roots.values()
        )


def _may_hide_a_minimum(first: Manifest, last: Manifest, *, is_member: bool) -> bool:
    """Tell whether a manifest's first and last versions in a range leave it unknown if a minimum was raised.

    `is_member` says that the notes are the root's, and the manifest is in a folder below it.
    """
    if first.is_readable and last.is_readable:
        return False
    # A member's manifest that is unreadable from start to end is probably a template with placeholders.
    is_template = is_member and not first.is_readable and not last.is_readable
    return not is_template


def _chains(edits: Iterable[BlobChange]) -> list[list[BlobChange]]:
    """Group the edits to one file into chains, in which each edit starts from the previous one's blob."""
    chains: list[list[BlobChange]] = []
    by_end: dict[str | None, list[BlobChange]] = {}
    for edit in edits:
        if not (chain := by_end.pop(edit.old_blob, [])):
            chains.append(chain)
        chain.append(edit)
        by_end[edit.blob] = chain
    return chains
