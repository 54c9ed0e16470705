"""Finding the entity events of a commit, from that commit and its ancestors alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import evolve

from gitledger.config import EntitiesConfig
from gitledger.entities.diff import diff_merge, diff_snapshots, has_own_lines
from gitledger.entities.matching import match_moves
from gitledger.entities.model import Edit, EntityChange, EntityFile, Snapshot, Unreadable
from gitledger.entities.parse import MAX_BYTES, is_markdown, parse_entity
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_trees_leniently, last_change
from gitledger.git.records import Commit, Entry, Problem
from gitledger.git.sealed import SealedGit
from gitledger.globs import compile_globs

MAX_UNREADABLE_IN_A_ROW = 100
_CACHED_SNAPSHOTS = 2048
_CACHED_PATHS = 8192
_REGULAR_FILE = "100"


Pair = tuple[EntityFile | None, EntityFile | None]


class _Parser:
    """Turns blobs into snapshots. It stands apart from the reader, whose caches would else form a cycle."""

    def __init__(self, git: SealedGit, blobs: BlobReader, config: EntitiesConfig) -> None:
        self._git = git
        self._blobs = blobs
        self._is_included = compile_globs(config.include)
        self._is_excluded = compile_globs(config.exclude)

    def is_candidate(self, path: str) -> bool:
        return (is_markdown(path) or self._is_included(path)) and not self._is_excluded(path)

    def parse(self, blob: str, path: str) -> Snapshot | Unreadable | None:
        if not self.is_candidate(path):
            return None
        content = self._blobs.read(blob, MAX_BYTES + 1)
        if content is None:
            self._git.missing.add(blob)
            return Unreadable("the blob is missing")
        return parse_entity(content, path, is_included=self._is_included(path))


class EntityReader:
    """Reads the entity files of one commit after another, in one thread."""

    def __init__(self, git: SealedGit, blobs: BlobReader, config: EntitiesConfig) -> None:
        self._git = git
        self._blobs = blobs
        parser = _Parser(git, blobs, config)
        self._parse = lru_cache(_CACHED_SNAPSHOTS)(parser.parse)
        self._is_candidate = lru_cache(_CACHED_PATHS)(parser.is_candidate)
        self._problems: dict[str, Problem] = {}

    def read(self, commit: Commit) -> tuple[list[EntityChange], list[Problem]]:
        """Return what the commit does to entity files, and which of them could not be read."""
        self._problems = {}
        header = commit.header
        if len(header.parents) > 1:
            changes = list(self._read_merge(commit))
        else:
            entries = [change.entry for change in commit.changes or ()]
            if header.hash in self._git.shallow:  # Its changes are unknown, but its files must count.
                entries = compare_trees_leniently(self._git, None, header.hash)
            parent = header.parents[0] if header.parents else None
            changes = [_change(old, new) for old, new in self._pair(entries, parent)]
        return changes, list(self._problems.values())

    def _read_merge(self, merge: Commit) -> Iterator[EntityChange]:
        paths = {change.path for change in merge.merge_changes if self._is_candidate(change.path)}
        if not paths:
            return
        origins: dict[str, list[EntityFile]] = {}
        results: dict[str, EntityFile] = {}
        losses: dict[str, list[EntityFile]] = {}
        for index, parent in enumerate(merge.header.parents):
            for old, new in self._pair(self._merge_entries(merge, index, paths), parent):
                if new and new.path in paths:
                    results[new.path] = new
                    origins.setdefault(new.path, []).extend([old] if old else [])
                elif old and not new and old.path in paths:
                    losses.setdefault(old.path, []).append(old)
        yield from (self._merged(origins[path], new) for path, new in results.items())
        yield from (_change(old[0], None) for old in losses.values() if len(old) == len(merge.header.parents))

    def _merge_entries(self, merge: Commit, index: int, paths: set[str]) -> list[Entry]:
        """Compare with one parent. Git is asked again only if a file may have another name there."""
        sides = [(change, change.parent_blobs[index]) for change in merge.merge_changes if change.path in paths]
        if all(change.blob and old_blob for change, old_blob in sides):
            return [Entry("modified", c.path, c.path, c.mode, c.mode, old_blob, c.blob) for c, old_blob in sides]
        entries = compare_trees_leniently(self._git, merge.header.parents[index], merge.header.hash)
        return [entry for entry in entries if entry.change != "modified" or entry.path in paths]

    def _merged(self, parents: list[EntityFile], new: EntityFile) -> EntityChange:
        if not parents:
            return _change(None, new)
        text_changed = has_own_lines(map(self._text, parents), self._text(new))
        edits = diff_merge([parent.snapshot for parent in parents], new.snapshot, text_changed=text_changed)
        renamed = [Edit("renamed")] if all(parent.path != new.path for parent in parents) else []
        return EntityChange(new, parents[0], False, renamed + (edits if new.is_readable else []))

    def _pair(self, entries: Sequence[Entry], parent: str | None) -> list[Pair]:
        """Return each entity file's two sides."""
        pairs: list[Pair] = []
        gone, come, renames = {}, {}, {}
        for entry in entries:
            if not (self._is_candidate(entry.path) or self._is_candidate(entry.old_path)):
                continue
            old = self._file_before(entry, parent)
            new = self._file_after(entry, old)
            if old and new and old.path == new.path:
                pairs.append((old, new))
                continue
            if old:
                gone[old.label] = old
            if new:
                come[new.label] = new
            if old and new:
                renames[new.label] = old.label
        if gone and come:
            moves = match_moves(list(gone), list(come), renames)
            pairs += [(gone.pop(old), come.pop(new)) for new, old in moves.items()]
        return [*pairs, *((old, None) for old in gone.values()), *((None, new) for new in come.values())]

    def _file_after(self, entry: Entry, old: EntityFile | None) -> EntityFile | None:
        if not entry.blob or not entry.mode.startswith(_REGULAR_FILE):
            return None
        snapshot = self._parse(entry.blob, entry.path)
        if isinstance(snapshot, Unreadable):
            self._problems[entry.path] = Problem(entry.path, "unreadable_entity", snapshot.reason)
            if entry.blob in self._git.missing:
                self._problems[entry.path] = Problem.of_missing_blobs(entry.path, [entry.blob])
            return evolve(old, path=entry.path, blob=entry.blob, is_readable=False) if old else None
        return EntityFile(entry.path, entry.blob, snapshot) if snapshot else None

    def _file_before(self, entry: Entry, parent: str | None) -> EntityFile | None:
        """Step back over unreadable versions, so that they neither end the entity nor invent changes."""
        earlier: Entry | None = entry
        for _ in range(MAX_UNREADABLE_IN_A_ROW):
            if not (parent and earlier and earlier.old_blob and earlier.old_mode.startswith(_REGULAR_FILE)):
                return None
            snapshot = self._parse(earlier.old_blob, earlier.old_path)
            if not isinstance(snapshot, Unreadable):
                return EntityFile(entry.old_path, entry.old_blob, snapshot) if snapshot and entry.old_blob else None
            if earlier.old_blob in self._git.missing:
                self._problems[entry.path] = Problem.of_missing_blobs(entry.path, [earlier.old_blob])
                if entry.blob in self._git.missing:  # A partial clone: there is nothing to find.
                    return None
            parent, earlier = self._step_back(parent, earlier.old_path)
        return None

    def _step_back(self, commit: str, path: str) -> tuple[str | None, Entry | None]:
        change = last_change(self._git, commit, path)
        if not change or not change.parents:
            return None, None
        entries = compare_trees_leniently(self._git, change.parents[0], change.hash)
        return change.parents[0], next((entry for entry in entries if entry.path == path), None)

    def _text(self, file: EntityFile) -> str:
        return (self._blobs.read(file.blob, MAX_BYTES) or b"").decode(errors="replace")


def _change(old: EntityFile | None, new: EntityFile | None) -> EntityChange:
    file = new or old
    assert file
    text_changed = bool(old and new and new.is_readable and old.blob != new.blob)
    edits = diff_snapshots(old.snapshot if old else None, new.snapshot if new else None, text_changed=text_changed)
    renamed = [Edit("renamed")] if old and new and old.path != new.path else []
    return EntityChange(file, old, new is None, renamed + edits)
