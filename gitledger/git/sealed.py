"""A private git directory that borrows a repository's objects and nothing else.

Git run here sees no configuration, attributes or remotes. What it says about a commit depends on the
commit alone, no configured program can run, and nothing can be fetched.
"""

import os
import threading
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from gitledger.git.process import Git, as_lines
from gitledger.git.records import RepositoryState
from gitledger.git.sharing import Sharing

RENAME_LIMIT = 7000
"""To find renames, git compares up to this many added files with as many deleted ones. It is git's limit for merges."""

_CONFIG = """\
[core]
repositoryFormatVersion = 1
bare = true
sharedRepository = {sharing}
attributesFile = /dev/null
deltaBaseCacheLimit = 192m
[extensions]
objectFormat = {object_format}
[diff]
renameLimit = {rename_limit}
[mailmap]
file = mailmap
"""
_NO_CONFIG = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_ATTR_NOSYSTEM": "1"}
# By default glibc returns each large buffer to the kernel when it is freed. Keeping the buffers saves 9% of the time of
# a first index of git/git.
_KEEP_MEMORY = {"MALLOC_TOP_PAD_": str(32 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}


class Seal(NamedTuple):
    """The arguments from which a `SealedGit` is made. They can be sent to a worker process, which makes its own."""

    objects: Path
    object_format: str
    state: RepositoryState
    sharing: Sharing


class SealedGit(Git):
    """Runs git in a private directory, on a repository's objects and a snapshot of its state."""

    def __init__(self, folder: Path, seal: Seal) -> None:
        objects, object_format, state, sharing = self.seal = seal
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        super().__init__("-C", str(folder), "--git-dir=.", environment=inherited | _NO_CONFIG | _KEEP_MEMORY)
        self.shallow = state.shallow
        self.ignore_files = state.ignore_files
        self.missing: set[str] = set()
        self.folder = folder
        self._replacements = dict(state.replacements)
        self._stand_in = "f" * (40 if object_format == "sha1" else 64)
        self._replacements_lock = threading.Lock()
        (folder / "refs").mkdir(parents=True)
        self._write("HEAD", b"ref: refs/heads/unborn\n")
        config = _CONFIG.format(object_format=object_format, rename_limit=RENAME_LIMIT, sharing=sharing.setting)
        self._write("config", config.encode())
        self._write("mailmap", state.mailmap)
        self._write("objects/info/alternates", bytes(objects))
        self._write(f"objects/ff/{self._stand_in[2:]}", zlib.compress(b"blob 0\0"))
        if state.shallow:
            self._write("shallow", as_lines(state.shallow))
        self._write_replacements()

    def borrow(self, objects: Path) -> None:
        """Add a folder of objects as an alternate, so that git can read them too."""
        with (self.folder / "objects/info/alternates").open("ab") as alternates:
            alternates.write(b"\n" + bytes(objects))

    def keep_blob(self, content: bytes) -> str:
        """Store a blob in the private directory, and return its id.

        We write the file ourselves. If the repository has the same blob, `git hash-object -w` would update the
        modification time of that copy instead.
        """
        blob = self.run("hash-object", "--stdin", stdin=content).decode().strip()
        self._write(f"objects/{blob[:2]}/{blob[2:]}", zlib.compress(b"blob %d\0%s" % (len(content), content)))
        return blob

    def find_missing(self, hashes: Iterable[str]) -> set[str]:
        """Return the trees and blobs that the commits or their parents need and the repository lacks."""
        answer = self.run(
            *("--no-replace-objects", "rev-list", "--objects", "--missing=print", "--quiet"),
            *("--no-walk", "--stdin"),
            stdin=as_lines(f"{commit}\n{commit}^@" for commit in hashes),
        )
        return set(answer.decode().replace("?", "").split())

    def stand_in_for(self, missing: Collection[str]) -> None:
        """Replace each missing object by a stand-in, an empty blob, so that git can still diff the other files."""
        with self._replacements_lock:
            self.missing.update(missing)
            self._replacements |= dict.fromkeys(missing, self._stand_in)
            self._write_replacements()

    def _write_replacements(self) -> None:
        refs = (f"{new} refs/replace/{old}" for old, new in sorted(self._replacements.items()))
        self._write("packed-refs.new", as_lines(refs))
        (self.folder / "packed-refs.new").replace(self.folder / "packed-refs")

    def _write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
