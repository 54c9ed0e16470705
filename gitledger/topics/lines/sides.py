"""The two sides of a commit: all lines that it removes in one row, and all that it adds in another."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, compress, repeat
from typing import NamedTuple

from gitledger.topics.files.layout import strip_layout
from gitledger.topics.lines.scripts import Hunk, new_starts

_REMOVED, _ADDED = re.compile(rb"\n-(.*)"), re.compile(rb"\n\+(.*)")


class FileDiff(NamedTuple):
    """How a commit changes one file."""

    path: str
    old_path: str | None
    hunks: list[Hunk]
    text: bytes
    """The hunks without context, in which a newline comes before every line."""


class Carry(NamedTuple):
    """An added line, and the line of the parent that it comes from. Lines count from 0."""

    path: str
    line: int
    old_path: str
    old_line: int
    is_reworded: bool = False
    """Whether it only resembles that line, and does not say the same."""


class _Place(NamedTuple):
    """A hunk, with the number of its first line on one side."""

    file: FileDiff
    first_line: int


class Side:
    """All lines that a commit removes, or all that it adds, in a row."""

    def __init__(self, texts: list[bytes], places: list[_Place], counts: list[int]) -> None:
        self.texts, self.places = texts, places
        self.inks = strip_layout(b"\n".join(texts)).split(b"\n")
        self.offsets = [0, *accumulate(map(len, self.inks))]
        self.stream = b"".join(self.inks)
        self.starts = [0, *accumulate(counts)]
        """Where in the row each hunk starts."""
        self.hunks = list(chain.from_iterable(map(repeat, range(len(counts)), counts)))
        """The hunk of each line."""

    def keys(self, length: int) -> list[bytes]:
        """Return so much of the ink that starts at each line, which is the same however the lines are wrapped."""
        return [self.stream[offset : offset + length] for offset in self.offsets[:-1]]

    def index(self, keys: list[bytes], wanted: list[bytes]) -> dict[bytes, list[int]]:
        """Return the lines with ink that have each of the wanted keys, given the key of every line."""
        lines = defaultdict[bytes, list[int]](list)
        for at in compress(range(len(keys)), map(set(wanted).__contains__, keys)):
            if self.inks[at]:
                lines[keys[at]].append(at)
        return lines

    def share_of_ink(self, lines: Iterable[int]) -> float:
        return sum(len(self.inks[at]) for at in lines) / max(len(self.stream), 1)

    def file_at(self, at: int) -> FileDiff:
        return self.places[self.hunks[at]].file

    def file_and_line(self, at: int) -> tuple[FileDiff, int]:
        hunk = self.hunks[at]
        return self.places[hunk].file, self.places[hunk].first_line + at - self.starts[hunk]

    def next_inked(self, at: int) -> int:
        """Return the first line from here on that has ink, or the end of the row."""
        return bisect_right(self.offsets, self.offsets[at], at) - 1

    def with_closers(self, first: int, end: int) -> range:
        """Return some lines with the blank ones and the lone brackets that follow them in their hunk."""
        return range(first, min(self.next_inked(end), self.starts[self.hunks[end - 1] + 1]))


def sides_of(files: Sequence[FileDiff]) -> tuple[Side, Side]:
    """Return the removed lines of some files, and the added ones."""
    old_places = [_Place(file, start) for file in files for start, _, _ in file.hunks]
    new_places = [_Place(file, start) for file in files for start in new_starts(file.hunks)]
    text, hunks = b"".join(file.text for file in files), [hunk for file in files for hunk in file.hunks]
    return (
        Side(_REMOVED.findall(text), old_places, [removed for _, removed, _ in hunks]),
        Side(_ADDED.findall(text), new_places, [added for _, _, added in hunks]),
    )
