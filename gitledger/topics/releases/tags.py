"""Reading a tag's name as a series and a version, and finding the commits that each release was the first to hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from attrs import frozen

_PRERELEASE = r"(?:alpha|beta|canary|cr|dev|milestone|next|nightly|pre(?:view)?|rc|snapshot|[abm](?=\d))"
_VERSION = re.compile(
    rf"""(?P<series>.*?)
    (?P<numbers> (?<![a-z])v\.?\d+(?:[._]\d+)* | (?<![\d.])\d+(?:[._]\d+)+ )
    (?: [a-z] | [-.]?(?:final|ga|release|(?:post|p|sp)\d+)
      | (?P<pre>[-._]?{_PRERELEASE}[-.\w]* | (?<=\d)-[\w.-]+) )?
    (?:\+[\w.-]+)?""",
    re.IGNORECASE | re.VERBOSE,
)


@frozen
class Version:
    """What a release tag's name says."""

    series: str
    is_prerelease: bool
    order: tuple[tuple[int, ...], bool, list[str | int]]
    """A sort key that puts lower versions first."""


def read_tag(name: str, globs: Sequence[str]) -> Version | None:
    """Return None for a tag that is no release: one that no glob matches, or with no globs, one without a version."""
    if globs and not any(fnmatchcase(name, glob) for glob in globs):
        return None
    naturally = [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", name))]
    if found := _VERSION.fullmatch(name):
        numbers = tuple(map(int, re.findall(r"\d{1,18}", found["numbers"])))
        return Version(found["series"].rstrip("-/@"), bool(found["pre"]), (numbers, not found["pre"], naturally))
    series = re.split(r"\d", name)[0].rstrip("-/@") if len(naturally) > 1 else ""
    return Version(series, False, ((), True, naturally)) if globs else None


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
