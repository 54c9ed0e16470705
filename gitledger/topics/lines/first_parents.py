"""Finding the version of a file that a commit has: the last one on the commit's line of first parents."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from gitledger.topics.lines.scripts import UNKNOWN


class FirstParentTree:
    """The tree that commits form with their first parents, laid out in a row.

    Each commit is directly followed by all its descendants. So they fill the `sizes[commit]` places from
    `places[commit]` on, and ancestry is a comparison of numbers.
    """

    def __init__(self, first_parents: Sequence[int]) -> None:
        """Take the first parent of commit 1, 2 and so on. It has a lower number, or is UNKNOWN if there is none."""
        parents = [UNKNOWN, *first_parents]
        self.sizes = sizes = [1] * len(parents)
        for commit in range(len(parents) - 1, 0, -1):
            sizes[parents[commit]] += sizes[commit]
        self.places = places = [0] * len(parents)
        taken = [1] * len(parents)
        for commit, parent in enumerate(first_parents, 1):
            places[commit] = places[parent] + taken[parent]
            taken[parent] += sizes[commit]


class PathVersions:
    """The commits that changed one path.

    A commit's version holds for its descendants, which are one stretch of the tree's row, except where one of them
    changes the path again. So the row falls into pieces with one version each, and a binary search finds a commit's.
    """

    def __init__(self, tree: FirstParentTree, commits: Iterable[int]) -> None:
        self._places = tree.places
        self._borders, self._changed_by = [0], [UNKNOWN]
        enclosing = [(len(tree.places) + 1, UNKNOWN)]
        stretches = sorted((tree.places[commit], tree.sizes[commit], commit) for commit in commits)
        for place, size, commit in (*stretches, (len(tree.places), 0, UNKNOWN)):
            while enclosing[-1][0] <= place:
                self._borders.append(enclosing.pop()[0])
                self._changed_by.append(enclosing[-1][1])
            self._borders.append(place)
            self._changed_by.append(commit)
            enclosing.append((place + size, commit))

    def last_change(self, commit: int) -> int:
        """Return the commit whose version this one has, or UNKNOWN if history shows none."""
        return self._changed_by[bisect_right(self._borders, self._places[commit]) - 1]
