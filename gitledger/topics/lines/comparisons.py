"""Which earlier content each changed file must be compared with, chosen as `git blame` chooses it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitledger.git.blobs import BlobPair
from gitledger.git.commits import read_merge_sides
from gitledger.git.lookups import compare_trees_leniently
from gitledger.git.records import SUBMODULE_MODE, Commit, TreeDifference
from gitledger.git.sealed import SealedGit


class ParentDiff(NamedTuple):
    """A file in a commit, paired with the same file in one of the commit's parents."""

    path: str
    blob: str | None
    parent: int = 1
    """The parent's position among the commit's parents, from 1."""
    old_path: str | None = None
    old_blob: str | None = None
    deleted_blobs: frozenset[str] = frozenset()
    """For a file that seems new, the blobs that the commit deletes. If git lacks one, it may have missed a rename."""

    @property
    def blobs(self) -> BlobPair:
        return self.old_blob, self.blob


Compared = tuple[Commit, list[ParentDiff]]
_Differences = dict[tuple[int, str], ParentDiff]
"""The files in which a merge differs from its parents, by the parent's position and the path."""


def compare_commits(git: SealedGit, commits: Sequence[Commit]) -> Iterator[Compared]:
    """Yield each commit with the files in which it differs from its first parent.

    If git cannot make that diff, as at the boundary of a shallow clone, all the commit's files count as added.
    """
    merges = [commit for commit in commits if commit.is_merge and commit.changes is not None]
    others = [(each, compare_entries(each.entries)) for each in commits if not each.is_merge or each.changes is None]
    for commit, comparisons in (*others, *_compare_merges(git, merges)):
        if commit.changes is None and commit.header.tree not in git.missing:
            yield commit, compare_entries(compare_trees_leniently(git, None, commit.header.hash) or [])
        else:
            yield commit, comparisons


def compare_entries(entries: Sequence[TreeDifference], parent: int = 1) -> list[ParentDiff]:
    """Pair each file of a tree diff with its old version. Submodules have no blob, and a change of type is an add."""
    deleted = frozenset(e.old_blob for e in entries if e.old_blob and not e.blob and not e.is_submodule)
    comparisons = []
    for entry in entries:
        if entry.change in ("added", "type_changed") or entry.is_submodule:
            blob = None if entry.mode == SUBMODULE_MODE else entry.blob
            comparisons.append(ParentDiff(entry.path, blob, parent, deleted_blobs=deleted))
        elif entry.change == "renamed" or entry.blob != entry.old_blob:
            comparisons.append(ParentDiff(entry.path, entry.blob, parent, entry.old_path, entry.old_blob))
    return comparisons


def _compare_merges(git: SealedGit, merges: Sequence[Commit]) -> Iterator[Compared]:
    """Yield each merge with its comparisons. Renames are sought only where a parent lacks a file that the merge edits.

    The last parent is diffed only for such renames, because a side branch differs from the merge in most files. A file
    that the merge did not edit itself, and that no earlier parent has, must come from the last parent.
    """
    parents_to_diff = defaultdict[tuple[bool, int], dict[str, str]](dict)
    for merge in merges:
        for position, parent in enumerate(merge.header.parents, 1):
            if position < len(merge.header.parents):
                parents_to_diff[False, position][merge.header.hash] = parent
            if any(change.blob and not change.parent_blobs[position - 1] for change in merge.merge_changes):
                parents_to_diff[True, position][merge.header.hash] = parent

    differences, unreadable = defaultdict[str, _Differences](dict), {}
    for (moves, position), parents in sorted(parents_to_diff.items()):
        for side in read_merge_sides(git, parents, moves=moves):
            found = compare_entries(side.entries, position)
            differences[side.header.hash] |= {(position, each.path): each for each in found if each.blob}
            if side.changes is None:
                unreadable[side.header.hash] = side
    for merge in merges:
        if merge.header.hash in unreadable:
            yield unreadable[merge.header.hash], []
        else:
            yield merge, list(_choose_parents(merge, differences[merge.header.hash]))


def _choose_parents(merge: Commit, differences: _Differences) -> Iterator[ParentDiff]:
    """Yield the comparisons for each file in which a merge differs from its first parent.

    If a parent has the same content, the file is compared with that parent alone. Otherwise it is compared with every
    parent.
    """
    positions = range(1, len(merge.header.parents) + 1)
    parent_blobs = {change.path: change.parent_blobs for change in merge.merge_changes}
    for path, blob, *_ in (each for each in differences.values() if each.parent == 1):
        old_blobs = parent_blobs.get(path) or [blob] * len(positions)
        sides = [
            differences.get((position, path)) or ParentDiff(path, blob, position, old_blob and path, old_blob)
            for position, old_blob in zip(positions, old_blobs, strict=True)
        ]
        same = [side for side in sides if side.old_blob == blob]
        yield from [side for side in same if side.old_path == path][:1] or same[:1] or sides
