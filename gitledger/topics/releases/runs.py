"""Sets of commits, stored as runs of consecutive numbers.

Commits are numbered so that the ancestors of a commit mostly have consecutive numbers. The history of a release is then
a few runs, however many commits it has, and set operations on histories are cheap. Take this history:

    a - b - c - m      v1.0.0 is at b, and v2.0.0 at the merge m
        |       |
        +-- f --+
        |
        +-- x          v1.0.1, on a maintenance branch

>>> parents = {"a": [], "b": ["a"], "c": ["b"], "f": ["b"], "m": ["c", "f"], "x": ["b"]}
>>> tips = ["m", "x", "b"]
>>> numbers = number_commits(tips, parents)
>>> numbers
{'a': 0, 'b': 1, 'c': 2, 'f': 3, 'm': 4, 'x': 5}

The first tip's ancestors are numbered first, so they are one run. The history of `x` skips `c`, `f` and `m`:

>>> history = histories(tips, numbers, parents)
>>> history["m"], history["x"]
([(0, 4)], [(0, 1), (5, 5)])

Git's range `v1.0.1..v2.0.0` is the difference of the two, which is `c`, `f` and `m`:

>>> difference(history["m"], history["x"])
[(2, 4)]
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

Runs = Sequence[tuple[int, int]]
"""The first and the last number of each run, inclusive, in ascending order. Runs never overlap or touch."""


def number_commits(tips: Iterable[str], parents: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Number the tips and their ancestors from 0, parents first, with each merged branch just before its merge."""
    numbers: dict[str, int] = {}
    for tip in tips:
        waiting = [tip]
        while waiting:
            if unnumbered := [parent for parent in parents[waiting[-1]] if parent not in numbers]:
                waiting += reversed(unnumbered)
            else:
                numbers.setdefault(waiting.pop(), len(numbers))
    return numbers


def histories(
    tips: Collection[str], numbers: Mapping[str, int], parents: Mapping[str, Sequence[str]]
) -> dict[str, Runs]:
    """Return the history of each tip: the tip itself and all its ancestors."""
    last_child = {parent: commit for commit in numbers for parent in parents[commit]}
    reached: dict[str, Runs] = {}
    for commit, number in numbers.items():
        own_parents = parents[commit]
        ancestors = (
            reached[own_parents[0]] if len(own_parents) == 1 else union(*(reached[parent] for parent in own_parents))
        )
        extends_last_run = ancestors and ancestors[-1][1] == number - 1
        reached[commit] = (
            [*ancestors[:-1], (ancestors[-1][0], number)] if extends_last_run else [*ancestors, (number, number)]
        )
        for parent in own_parents:
            if last_child[parent] == commit and parent not in tips:
                reached.pop(parent, None)
    return reached


def union(*sets: Iterable[tuple[int, int]]) -> Runs:
    """Return the commits that are in any of the sets."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(chain(*sets)):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined


def difference(runs: Runs, others: Runs) -> Runs:
    """Return the commits that are in `runs` and not in `others`."""
    remaining = []
    for first, last in runs:
        index = bisect_left(others, first, key=lambda run: run[1])
        while index < len(others) and others[index][0] <= last:
            if first < others[index][0]:
                remaining.append((first, others[index][0] - 1))
            first, index = others[index][1] + 1, index + 1
        if first <= last:
            remaining.append((first, last))
    return remaining


def runs_of(numbers: Iterable[int]) -> Runs:
    """Return the runs that cover exactly these numbers: 1, 2, 3 and 7 give `[(1, 3), (7, 7)]`."""
    return union((number, number) for number in numbers)


def within(runs: Runs, numbers: Sequence[int]) -> Iterator[int]:
    """Yield the numbers that are in the set. `numbers` must be sorted."""
    for first, last in runs:
        yield from numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def contains(runs: Runs, number: int) -> bool:
    """Tell whether a commit's number is in the set."""
    index = bisect_left(runs, number, key=lambda run: run[1])
    return index < len(runs) and runs[index][0] <= number
