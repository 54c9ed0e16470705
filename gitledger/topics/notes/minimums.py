"""The commits that raise the oldest version of a language, a runtime or a peer that a package works with."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache

from gitledger.topics.notes.fragments import FileEdit
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.releases.manifests import Manifest, is_aside, read_manifest

_BOUND = re.compile(r"(<=?|!=| - )?\s*v?(\d{1,9}(?:\.\d{1,9})*)[\w.*-]*")


def minimum_of(span: str) -> tuple[int, ...] | None:
    """Return the lowest version that a range names as allowed, without closing zeros.

    >>> minimum_of(">=3.10, !=3.9.*, <4"), minimum_of("^22.0.0 || ^20.19"), minimum_of("*")
    ((3, 10), (20, 19), None)
    """
    lower = (re.sub(r"(?:\.0+)+$", "", numbers) for is_upper, numbers in _BOUND.findall(span) if not is_upper)
    return min((tuple(map(int, numbers.split("."))) for numbers in lower), default=None)


def raises_a_minimum(old: Manifest, new: Manifest) -> bool:
    """Tell whether some users of the old manifest's package cannot use the new one's."""
    before = {name: minimum_of(span) for name, span in old.requirements}
    return any(was < (minimum_of(span) or ()) for name, span in new.requirements if (was := before.get(name)))


class Minimums:
    """The edits to manifests, which come oldest first. `root_manifests` are the paths of all that the root has had."""

    def __init__(self, files: ProjectFiles, edits: Iterable[FileEdit], root_manifests: Iterable[str]) -> None:
        self._root_manifests = list(root_manifests)
        self._read = cache(lambda path, name: read_manifest(path, files.content(name) or b""))
        self._edits = defaultdict[str, list[FileEdit]](list)
        for edit in edits:
            if edit.old_blob and edit.blob:
                self._edits[posixpath.dirname(edit.path)].append(edit)

    def raised_by(self, hashes: Container[str], folder: str | None) -> set[str]:
        """Return those of some commits that raise a minimum of the package in a folder, or of the root."""
        folders = [folder] if folder else [each for each in self._edits if not is_aside(f"{each}/")]
        edits = (edit for each in folders for edit in self._edits.get(each, ()) if edit.hash in hashes)
        return {
            edit.hash
            for chain in _chains(edits)
            for edit in self._raising(chain)
            if folder or "/" not in edit.path or not self._is_root_a_package(edit.hash)
        }

    def _raising(self, chain: Sequence[FileEdit]) -> list[FileEdit]:
        """Search by halves, since hardly any edit is about a minimum. One that is taken back again raises none."""
        old, new = self._read(chain[0].path, chain[0].old_blob), self._read(chain[0].path, chain[-1].blob)
        if not (half := len(chain) // 2) or old.requirements == new.requirements:
            return [chain[0]] if raises_a_minimum(old, new) else []
        return [*self._raising(chain[:half]), *self._raising(chain[half:])]

    def _is_root_a_package(self, commit: str) -> bool:
        """If it is, the manifests below it are those of its tools. Otherwise they are what it releases."""
        manifests = (self._read(path, f"{commit}:{path}") for path in self._root_manifests)
        return any(manifest.name and not manifest.is_private for manifest in manifests)


def _chains(edits: Iterable[FileEdit]) -> list[list[FileEdit]]:
    """Group edits so that each starts from the file as the one before it left it."""
    chains: list[list[FileEdit]] = []
    by_end: dict[tuple[str, str | None], list[FileEdit]] = {}
    for edit in edits:
        if not (chain := by_end.pop((edit.path, edit.old_blob), [])):
            chains.append(chain)
        chain.append(edit)
        by_end[edit.path, edit.blob] = chain
    return chains
