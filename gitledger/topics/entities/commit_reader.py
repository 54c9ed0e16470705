"""Finds the entity events of a commit. Only that commit and its ancestors are read, so the result never changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256

from gitledger.config import EntitiesConfig
from gitledger.git.blobs import BlobReader
from gitledger.git.lookups import compare_trees_leniently
from gitledger.git.records import Commit, MergeChange, Problem, TreeDifference
from gitledger.git.sealed import SealedGit
from gitledger.topics.entities.diff import diff_merge, diff_snapshots, has_own_lines
from gitledger.topics.entities.file_reader import REGULAR_FILE, EntityFiles
from gitledger.topics.entities.matching import match_moves
from gitledger.topics.entities.model import EntityDifference, Snapshot, Unreadable
from gitledger.topics.entities.parsing.locations import locate
from gitledger.topics.entities.parsing.parse import Contents, is_record_file, max_bytes
from gitledger.topics.entities.parsing.records import Record
from gitledger.topics.entities.versions import Part, PartChange

Pair = tuple[Part | None, Part | None]
"""A part before and after a change. One side is None if the part was created or deleted."""


class EntityReader:
    """Reads the documents and records of one commit after another, in one thread."""

    def __init__(self, git: SealedGit, blobs: BlobReader, config: EntitiesConfig) -> None:
        self._git = git
        self._blobs = blobs
        self.files = EntityFiles(git, blobs, config)
        self._problems: dict[str, Problem] = {}

    def read(self, commit: Commit) -> tuple[list[PartChange], list[Problem]]:
        """Return what the commit does to entities, and which files could not be read."""
        self._problems = {}
        header = commit.header
        if commit.is_merge:
            changes = list(self._read_merge(commit))
        else:
            entries = commit.entries
            # At the boundary of a shallow clone the changes are unknown, so every file counts as created.
            if header.hash in self._git.shallow:
                entries = compare_trees_leniently(self._git, None, header.hash) or []
            changes = self.compare(entries, header.parents[0] if header.parents else None)
        return changes, list(self._problems.values())

    def compare(self, entries: Iterable[TreeDifference], parent: str | None) -> list[PartChange]:
        """Return what the changes to some files of a commit do to entities."""
        return [_change(old, new) for old, new in self._pair(entries, parent)]

    def differing_parts(self, entry: TreeDifference, parent: str | None) -> tuple[dict[str, Part], dict[str, Part]]:
        """Return the parts of a file before and after a change, by place. Unchanged records are left out."""
        old = self._contents_before(entry, parent)
        read = self._contents_after(entry)
        new = old if read is None else read
        same = {place for place, item in new.items() if place and old.get(place) == item}
        if entry.old_path != entry.path:
            same = set()
        return (
            {key: _part(entry.old_path, key, entry.old_blob, old[key], True) for key in old if key not in same},
            {key: _part(entry.path, key, entry.blob, new[key], read is not None) for key in new if key not in same},
        )

    def _read_merge(self, merge: Commit) -> Iterator[PartChange]:
        """Yield the parts that differ from those of every parent."""
        paths = {change.path for change in merge.merge_changes if self._concerns_entities(change)}
        if not paths:
            return
        pairs = defaultdict[tuple[str, str, bool], list[Pair]](list)
        for index, parent in enumerate(merge.header.parents):
            for old, new in self._pair(self._merge_entries(merge, index, paths), parent):
                if (part := new or old) and part.path in paths:
                    pairs[*part.address, new is None].append((old, new))
        for sides in pairs.values():
            if len(sides) == len(merge.header.parents):
                (old, new), olds = sides[0], [old for old, _ in sides if old]
                yield self._merged(olds, new) if new and olds else _change(old, new)

    def _concerns_entities(self, change: MergeChange) -> bool:
        """Tell whether any side of a merged file has entities. If none has, git need not be asked about renames."""
        blobs = (change.blob, *change.parent_blobs)
        return any(self.files.read(change.path, REGULAR_FILE, blob) for blob in blobs)

    def _merge_entries(self, merge: Commit, index: int, paths: set[str]) -> list[TreeDifference]:
        """Return how a merge differs from one parent. Git is asked only if a file may have been renamed."""
        sides = [(change, change.parent_blobs[index]) for change in merge.merge_changes if change.path in paths]
        if all(change.blob and old_blob for change, old_blob in sides):
            return [
                TreeDifference("modified", c.path, c.path, c.mode, c.mode, old_blob, c.blob) for c, old_blob in sides
            ]
        entries = compare_trees_leniently(self._git, merge.header.parents[index], merge.header.hash) or []
        return [entry for entry in entries if entry.change != "modified" or entry.path in paths]

    def _merged(self, parents: list[Part], new: Part) -> PartChange:
        """Return the change that a merge itself made to a part, beyond what it took from its parents."""
        text_changed = not is_record_file(new.path) and has_own_lines(map(self._text, parents), self._text(new))
        edits = diff_merge([parent.snapshot for parent in parents], new.snapshot, text_changed=text_changed)
        renamed = [EntityDifference("renamed")] if all(parent.address != new.address for parent in parents) else []
        return PartChange(new, parents[0], False, renamed + (edits if new.is_readable else []))

    def _pair(self, entries: Iterable[TreeDifference], parent: str | None) -> list[Pair]:
        """Pair the old and the new version of each changed part, following parts that moved."""
        pairs: list[Pair] = []
        removed, added, renames, moved_into = {}, {}, {}, {}
        for entry in entries:
            if not (self.files.is_candidate(entry.path) or self.files.is_candidate(entry.old_path)):
                continue
            olds, news = self.differing_parts(entry, parent)
            for place in {**olds, **news}:
                old, new = olds.get(place), news.get(place)
                if old and new and old.path == new.path:
                    pairs += [(old, new)] if not place or old.digest != new.digest else []
                    continue
                if old:
                    removed[old.label] = old
                if new:
                    added[new.label] = new
                if old and new:
                    renames[new.label] = old.label
                elif old and not place and entry.change == "renamed":
                    moved_into[entry.path.rpartition("/")[0]] = old.label
        if removed and added:
            # A document may move into a folder while its status goes to a new file there, as when `login.md` becomes
            # `login/design.md` and `login/metadata.yaml`. Such a new file may then continue the document.
            folders = ((label, locate(label.path).own_folder) for label in added if not label.place)
            renames = {label: moved_into[folder] for label, folder in folders if folder in moved_into} | renames
            moves = match_moves(list(removed), list(added), renames)
            pairs += [(removed.pop(old), added.pop(new)) for new, old in moves.items()]
        return [*pairs, *((old, None) for old in removed.values()), *((None, new) for new in added.values())]

    def _contents_after(self, entry: TreeDifference) -> Contents | None:
        """Return what a file holds after a change. If it cannot be read, note the problem and return None."""
        contents = self.files.read(entry.path, entry.mode, entry.blob)
        if entry.blob in self._git.missing and isinstance(contents, Unreadable):
            self._note_missing(entry.path, [entry.blob or ""])
        elif isinstance(contents, Unreadable):
            self._problems.setdefault(entry.path, Problem(entry.path, "unreadable_entity", contents.reason))
        elif not contents and entry.blob and self.files.is_included(entry.path) and self.files.is_candidate(entry.path):
            detail = "entities.include names it, but it has no object with an id and a status or title"
            self._problems.setdefault(entry.path, Problem(entry.path, "no_entity", detail))
        return None if isinstance(contents, Unreadable) else contents

    def _contents_before(self, entry: TreeDifference, parent: str | None) -> Contents:
        """Return the file's last readable contents in the parent.

        A broken version in between must not look like a deletion or an edit of the entity.
        """
        if not (parent and entry.old_blob):
            return {}
        contents = self.files.read(entry.old_path, entry.old_mode, entry.old_blob)
        if not isinstance(contents, Unreadable):
            return contents
        if self._git.missing.issuperset((entry.old_blob, entry.blob)):  # A partial clone: there is nothing to find.
            self._note_missing(entry.path, [entry.old_blob])
            return {}
        earlier = self.files.last_readable(parent, entry.old_path, entry.old_blob)
        if earlier.missing:
            self._note_missing(entry.path, earlier.missing)
        return earlier.contents

    def _note_missing(self, path: str, blobs: Iterable[str]) -> None:
        known = self._problems[path].missing_objects if path in self._problems else ()
        self._problems[path] = Problem.of_missing_blobs(path, [*dict.fromkeys((*known, *blobs))])

    def _text(self, part: Part) -> str:
        return (self._blobs.read(part.digest, max_bytes(part.path)) or b"").decode(errors="replace")


def _part(path: str, place: str, blob: str | None, item: Snapshot | Record, is_readable: bool) -> Part:
    snapshot = item.snapshot() if isinstance(item, Record) else item
    digest = sha256(repr(snapshot).encode()).hexdigest()[:16] if place else blob or ""
    return Part(path, place, digest, snapshot, is_readable)


def _change(old: Part | None, new: Part | None) -> PartChange:
    part = new or old
    assert part
    # A record's attributes hold everything that it says, so any other change to its text is only formatting.
    text_changed = bool(old and new and new.is_readable and old.digest != new.digest and not is_record_file(new.path))
    edits = diff_snapshots(old.snapshot if old else None, new.snapshot if new else None, text_changed=text_changed)
    renamed = [EntityDifference("renamed")] if old and new and old.address != new.address else []
    return PartChange(part, old, new is None, renamed + edits)
