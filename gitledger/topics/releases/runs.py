"""Sets of commits as runs of numbers. A release's history is a few runs, however many commits it has."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

Runs = Sequence[tuple[int, int]]
"""The first and the last number of each run, in order. No two runs touch."""


def number_commits(tips: Iterable[str], parents: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Number what the tips reach, parents first, and each merged branch just before its merge."""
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
    """Return what each tip reaches."""
    last_child = {parent: commit for commit in numbers for parent in parents[commit]}
    reached: dict[str, Runs] = {}
    for commit, number in numbers.items():
        own = parents[commit]
        below = reached[own[0]] if len(own) == 1 else union(*(reached[parent] for parent in own))
        goes_on = below and below[-1][1] == number - 1
        reached[commit] = [*below[:-1], (below[-1][0], number)] if goes_on else [*below, (number, number)]
        for parent in own:
            if last_child[parent] == commit and parent not in tips:
                reached.pop(parent, None)
    return reached


def union(*sets: Iterable[tuple[int, int]]) -> Runs:
    """Return the commits that any of the sets has."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(chain(*sets)):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined


def difference(runs: Runs, others: Runs) -> Runs:
    """Return the commits of the first set that the second lacks."""
    left = []
    for first, last in runs:
        place = bisect_left(others, first, key=lambda run: run[1])
        while place < len(others) and others[place][0] <= last:
            if first < others[place][0]:
                left.append((first, others[place][0] - 1))
            first, place = others[place][1] + 1, place + 1
        if first <= last:
            left.append((first, last))
    return left


def runs_of(numbers: Iterable[int]) -> Runs:
    """Return the set that has just these commits."""
    return union((number, number) for number in numbers)


def within(runs: Runs, numbers: Sequence[int]) -> Iterator[int]:
    """Yield those of some sorted numbers that the set has."""
    for first, last in runs:
        yield from numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def holds(runs: Runs, number: int) -> bool:
    """Tell whether the set has a commit."""
    place = bisect_left(runs, number, key=lambda run: run[1])
    return place < len(runs) and runs[place][0] <= number
