"""The commits that raise the oldest version of a language, a runtime or a peer that a package works with."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from gitledger.topics.notes.fragments import FileEdit
from gitledger.topics.notes.project_files import ProjectFiles
from gitledger.topics.releases.manifests import Manifest, is_aside, kind_of_manifest, read_manifest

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
    """Reads each version of a manifest once. `root_manifests` are the paths of all that the root has had."""

    def __init__(self, files: ProjectFiles, root_manifests: Iterable[str]) -> None:
        self._root_manifests = list(root_manifests)
        self._read = cache(lambda path, name: read_manifest(path, files.content(name) or b""))

    def raised_by(self, edits: Iterable[FileEdit], folder: str | None) -> set[str]:
        """Return the commits that raise a minimum of the package in a folder, or of the root."""
        return {
            edit.hash
            for edit in edits
            if edit.old_blob
            and edit.blob
            and kind_of_manifest(edit.path)
            and (posixpath.dirname(edit.path) == folder if folder else not is_aside(edit.path))
            and raises_a_minimum(self._read(edit.path, edit.old_blob), self._read(edit.path, edit.blob))
            and (folder or "/" not in edit.path or not self._is_root_a_package(edit.hash))
        }

    def _is_root_a_package(self, commit: str) -> bool:
        """If it is, the manifests below it are those of its tools. Otherwise they are what it releases."""
        manifests = (self._read(path, f"{commit}:{path}") for path in self._root_manifests)
        return any(manifest.name and not manifest.is_private for manifest in manifests)
