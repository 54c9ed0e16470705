"""Reads the entities in one version of a file, and finds the last readable version of a file that is broken."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gitledger.config import EntitiesConfig, compile_globs
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import changes_to_file, compare_trees_leniently
from gitledger.git.sealed import SealedGit
from gitledger.topics.entities.model import Unreadable
from gitledger.topics.entities.parsing.parse import Contents, is_record_file, is_worth_reading, max_bytes, parse_file

_CACHED_DOCUMENTS = 2048
_CACHED_RECORD_FILES = 3  # They can be large. A merge looks at three.
_CACHED_PATHS = 8192
REGULAR_FILE = "100"  # The start of a regular file's mode in git, as in 100644.


class LastReadable(NamedTuple):
    """The contents of a file's last readable version, and the missing blobs that were passed in looking for it."""

    contents: Contents
    missing: tuple[str, ...] = ()


class _Parser:
    """Turns blobs into contents.

    It is a class of its own because `EntityFiles` caches these methods. Caching its own would make a reference cycle.
    """

    def __init__(self, git: SealedGit, blobs: BlobReader, config: EntitiesConfig) -> None:
        self._git = git
        self._blobs = blobs
        self.is_included = compile_globs(config.include)
        self._is_excluded = compile_globs(config.exclude)

    def is_candidate(self, path: str) -> bool:
        return (is_worth_reading(path) or self.is_included(path)) and not self._is_excluded(path)

    def parse(self, blob: str, path: str) -> Contents | Unreadable:
        content = self._blobs.read(blob, max_bytes(path) + 1)
        if content is None:
            self._git.missing.add(blob)
            return Unreadable("the blob is missing")
        return parse_file(content, path, is_included=self.is_included(path))


class EntityFiles:
    """Reads entity files through caches, so that each version is parsed once if commits are read in order."""

    def __init__(self, git: SealedGit, blobs: BlobReader, config: EntitiesConfig) -> None:
        self._git = git
        parser = _Parser(git, blobs, config)
        self._parse_document = lru_cache(_CACHED_DOCUMENTS)(parser.parse)
        self._parse_records = lru_cache(_CACHED_RECORD_FILES)(parser.parse)
        self.is_candidate = lru_cache(_CACHED_PATHS)(parser.is_candidate)
        self.is_included = parser.is_included
        self._last_readable: dict[tuple[str, str], LastReadable] = {}

    def read(self, path: str, mode: str, blob: str | None) -> Contents | Unreadable:
        """Return the entities in one side of a diff."""
        if not (blob and mode.startswith(REGULAR_FILE) and self.is_candidate(path)):
            return {}
        return (self._parse_records if is_record_file(path) else self._parse_document)(blob, path)

    def last_readable(self, commit: str, path: str, blob: str) -> LastReadable:
        """Return the last readable contents of a broken file. The answer is cached for each broken version passed."""
        passed, found = [(commit, path, blob)], self._last_readable.get((commit, path))
        for parent, old_path, old_mode, old_blob in () if found else self._earlier_versions(commit, path):
            contents = self.read(old_path, old_mode, old_blob)
            if not isinstance(contents, Unreadable):
                found = LastReadable(contents)
                break
            if found := self._last_readable.get((parent, old_path)):
                break
            if self._git.missing.issuperset((old_blob, passed[-1][2])):  # A partial clone: there is nothing to find.
                found = LastReadable({}, (old_blob,))
                break
            passed.append((parent, old_path, old_blob))
        found = found or LastReadable({})
        for each_commit, each_path, each_blob in reversed(passed):
            if each_blob in self._git.missing and each_blob not in found.missing:
                found = LastReadable(found.contents, (*found.missing, each_blob))
            self._last_readable[each_commit, each_path] = found
        return found

    def _earlier_versions(self, commit: str, path: str) -> Iterator[tuple[str, str, str, str]]:
        """Yield the commit, path, mode and blob of each version before this one, through renames."""
        start: tuple[str, str] | None = commit, path
        while start:
            (commit, path), start = start, None
            for edit in changes_to_file(self._git, commit, path):
                if edit.old_blob.strip("0"):
                    yield edit.parent, path, edit.old_mode, edit.old_blob
                    continue
                entries = (edit.parent and compare_trees_leniently(self._git, edit.parent, edit.hash)) or []
                if moved := next((each for each in entries if each.path == path and each.old_blob), None):
                    yield edit.parent, moved.old_path, moved.old_mode, moved.old_blob or ""
                    start = edit.parent, moved.old_path
                break
