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
    """A file as a commit leaves it, beside the same file in one parent."""

    path: str
    blob: str | None
    parent: int = 1
    """The parent's place among the commit's parents."""
    old_path: str | None = None
    old_blob: str | None = None
    deleted_blobs: frozenset[str] = frozenset()
    """For a file that looks new, those that vanish with its arrival. If one is missing, git cannot see a move."""

    @property
    def blobs(self) -> BlobPair:
        return self.old_blob, self.blob


Compared = tuple[Commit, list[ParentDiff]]
_Differences = dict[tuple[int, str], ParentDiff]
"""The files in which a merge differs from a parent, by that parent's place and the path."""


def compare_commits(git: SealedGit, commits: Sequence[Commit]) -> Iterator[Compared]:
    """Yield each commit with the files that differ from its first parent's. If that is unknown, with all its files."""
    merges = [commit for commit in commits if commit.is_merge and commit.changes is not None]
    others = [(each, compare_entries(each.entries)) for each in commits if not each.is_merge or each.changes is None]
    for commit, comparisons in (*others, *_compare_merges(git, merges)):
        if commit.changes is None and commit.header.tree not in git.missing:
            yield commit, compare_entries(compare_trees_leniently(git, None, commit.header.hash) or [])
        else:
            yield commit, comparisons


def compare_entries(entries: Sequence[TreeDifference], parent: int = 1) -> list[ParentDiff]:
    """Pair the sides of a diff. A submodule has no content, and a file that changes its type starts anew."""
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
    """Compare merges with their parents, and seek renames only where a parent lacks a file that the merge changes.

    A side branch differs from the merge in most files, so the last parent is left out. A file that is neither
    the merge's own nor from an earlier parent is from that one.
    """
    questions = defaultdict[tuple[bool, int], dict[str, str]](dict)
    for merge in merges:
        for place, parent in enumerate(merge.header.parents, 1):
            if place < len(merge.header.parents):
                questions[False, place][merge.header.hash] = parent
            if any(change.blob and not change.parent_blobs[place - 1] for change in merge.merge_changes):
                questions[True, place][merge.header.hash] = parent

    differences, unreadable = defaultdict[str, _Differences](dict), {}
    for (moves, place), parents in sorted(questions.items()):
        for side in read_merge_sides(git, parents, moves=moves):
            found = compare_entries(side.entries, place)
            differences[side.header.hash] |= {(place, each.path): each for each in found if each.blob}
            if side.changes is None:
                unreadable[side.header.hash] = side
    for merge in merges:
        if merge.header.hash in unreadable:
            yield unreadable[merge.header.hash], []
        else:
            yield merge, list(_choose_parents(merge, differences[merge.header.hash]))


def _choose_parents(merge: Commit, differences: _Differences) -> Iterator[ParentDiff]:
    """Yield the comparisons for each file in which a merge differs from its first parent.

    If some parent has the same content, the file is compared with that one alone, and else with every parent.
    """
    places = range(1, len(merge.header.parents) + 1)
    parent_blobs = {change.path: change.parent_blobs for change in merge.merge_changes}
    for path, blob, *_ in (each for each in differences.values() if each.parent == 1):
        old_blobs = parent_blobs.get(path) or [blob] * len(places)
        sides = [
            differences.get((place, path)) or ParentDiff(path, blob, place, old_blob and path, old_blob)
            for place, old_blob in zip(places, old_blobs, strict=True)
        ]
        same = [side for side in sides if side.old_blob == blob]
        yield from [side for side in same if side.old_path == path][:1] or same[:1] or sides
