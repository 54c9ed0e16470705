"""Which commits each release of a series was the first to hold. Commits are numbers, higher than their parents."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gitledger.topics.releases.tags import Version


class Tag(NamedTuple):
    """A release, and its commit's number."""

    name: str
    commit: int
    version: Version


class Shipment(NamedTuple):
    """A release with the highest one before it in its history, and its commits as runs of first and last numbers."""

    tag: Tag
    previous: str | None
    runs: list[tuple[int, int]]


def ship(tags: Sequence[Tag], parents: Mapping[int, Sequence[int]]) -> Iterator[Shipment]:
    """Give each commit to the first of the tags that reaches it."""
    by_version = sorted(tags, key=lambda tag: tag.version.order)
    own_height = {tag.commit: height for height, tag in enumerate(by_version)}
    highest_below: dict[int, int] = {}
    highest: dict[int, int] = {}
    for count, tag in enumerate(tags):
        new, waiting = [], [tag.commit]
        while waiting:
            if (commit := waiting.pop()) not in highest:
                highest[commit] = -1
                new.append(commit)
                waiting += parents[commit]
        new.sort()
        for commit in new:
            highest[commit] = max(map(highest.__getitem__, parents[commit]), default=-1)
            if commit in own_height:
                highest_below[commit] = highest[commit]
                highest[commit] = max(highest[commit], own_height[commit])
        previous: Tag | None
        if 0 <= (below := highest_below[tag.commit]) < own_height[tag.commit]:
            previous = by_version[below]
        else:  # Some projects tag each release on a branch of its own, and some give up a higher version's beta.
            lower = (each for each in tags[:count] if each.version.order < tag.version.order)
            others = (each for each in lower if each.commit != tag.commit)
            previous = max(others, key=lambda each: each.version.order, default=None)
        yield Shipment(tag, previous.name if previous else None, _runs(new))


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    present = set(numbers)
    firsts, lasts = ([number for number in numbers if number + step not in present] for step in (-1, 1))
    return list(zip(firsts, lasts, strict=True))
