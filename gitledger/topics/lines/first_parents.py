"""Finding a commit's version of a file: the latest change to that file along the commit's first parents."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from gitledger.topics.lines.scripts import UNKNOWN


class FirstParentTree:
    """The tree that commits form with their first parents, numbered in depth-first pre-order.

    A commit and all its descendants fill the `sizes[commit]` positions from `positions[commit]` on. So a test for
    ancestry is a comparison of numbers.
    """

    def __init__(self, first_parents: Sequence[int]) -> None:
        """Take the first parents of commits 1, 2 and so on. A parent has a lower number, or is UNKNOWN for a root."""
        parents = [UNKNOWN, *first_parents]
        self.sizes = sizes = [1] * len(parents)
        for commit in range(len(parents) - 1, 0, -1):
            sizes[parents[commit]] += sizes[commit]
        self.positions = positions = [0] * len(parents)
        taken = [1] * len(parents)
        for commit, parent in enumerate(first_parents, 1):
            positions[commit] = positions[parent] + taken[parent]
            taken[parent] += sizes[commit]


class PathVersions:
    """An index of the commits that changed one path, which finds the version that any commit has.

    A commit's version is inherited by its descendants, until one of them changes the path again. Descendants have
    consecutive positions in the tree. So the positions fall into segments with one version each, and a binary search
    finds the segment of a commit.
    """

    def __init__(self, tree: FirstParentTree, commits: Iterable[int]) -> None:
        self._positions = tree.positions
        self._segment_starts, self._changed_by = [0], [UNKNOWN]
        enclosing = [(len(tree.positions) + 1, UNKNOWN)]
        subtrees = sorted((tree.positions[commit], tree.sizes[commit], commit) for commit in commits)
        for position, size, commit in (*subtrees, (len(tree.positions), 0, UNKNOWN)):
            while enclosing[-1][0] <= position:
                self._segment_starts.append(enclosing.pop()[0])
                self._changed_by.append(enclosing[-1][1])
            self._segment_starts.append(position)
            self._changed_by.append(commit)
            enclosing.append((position + size, commit))

    def last_change(self, commit: int) -> int:
        """Return the commit that wrote the version which `commit` has, or UNKNOWN if no known commit did."""
        return self._changed_by[bisect_right(self._segment_starts, self._positions[commit]) - 1]
