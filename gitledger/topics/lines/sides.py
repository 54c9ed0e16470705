"""The two sides of a commit's diff: one list of all the lines that it removes, and one of all that it adds.

Each list runs through all hunks of all files, so that a line can be matched wherever in the commit it went.
"""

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
    """The text of the hunks, without context lines. Every line has a newline before it."""


class Carry(NamedTuple):
    """An added line, and the line of the parent that it comes from. Lines count from 0."""

    path: str
    line: int
    old_path: str
    old_line: int
    is_reworded: bool = False
    """Whether the added line is only similar to the old one. Otherwise the two differ in layout at most."""


class _HunkStart(NamedTuple):
    """The file that a hunk is in, and the number of its first line in the old or the new version of that file."""

    file: FileDiff
    first_line: int


class Side:
    """All the lines that a commit removes, or all that it adds. A parameter `at` is an index into these lines.

    A line's *stripped* text is what `strip_layout` leaves of it: `f(a, b);` becomes `fab`. For a blank line or a lone
    bracket it is empty, and such a line is said to have no text.
    """

    def __init__(self, texts: list[bytes], file_hunks: list[_HunkStart], counts: list[int]) -> None:
        """Take the lines, the start of each hunk in its file, and the number of lines that each hunk has here."""
        self.texts, self.file_hunks = texts, file_hunks
        self.stripped = strip_layout(b"\n".join(texts)).split(b"\n")
        self.offsets = [0, *accumulate(map(len, self.stripped))]
        """Where each line starts in `joined`, followed by the length of `joined`."""
        self.joined = b"".join(self.stripped)
        """All the stripped lines with nothing between them. This is the same however the code is wrapped."""
        self.starts = [0, *accumulate(counts)]
        """The index of each hunk's first line, followed by the number of lines."""
        self.hunk_of = list(chain.from_iterable(map(repeat, range(len(counts)), counts)))
        """The index of each line's hunk. A hunk has the same index on both sides."""

    def prefixes(self, length: int) -> list[bytes]:
        """Return for each line the `length` bytes of stripped text that start there and may run into later lines."""
        return [self.joined[offset : offset + length] for offset in self.offsets[:-1]]

    def lines_by_key(self, keys: list[bytes], wanted: list[bytes]) -> dict[bytes, list[int]]:
        """Group the lines that have text by their keys, of which each line has one. Keep only the `wanted` keys."""
        lines = defaultdict[bytes, list[int]](list)
        for at in compress(range(len(keys)), map(set(wanted).__contains__, keys)):
            if self.stripped[at]:
                lines[keys[at]].append(at)
        return lines

    def share_of_text(self, lines: Iterable[int]) -> float:
        """Return the fraction of this side's stripped text that is in the given lines."""
        return sum(len(self.stripped[at]) for at in lines) / max(len(self.joined), 1)

    def file_at(self, at: int) -> FileDiff:
        return self.file_hunks[self.hunk_of[at]].file

    def file_and_line(self, at: int) -> tuple[FileDiff, int]:
        hunk = self.hunk_of[at]
        return self.file_hunks[hunk].file, self.file_hunks[hunk].first_line + at - self.starts[hunk]

    def next_with_text(self, at: int) -> int:
        """Return the first line at or after `at` that has text, or the number of lines if there is none."""
        return bisect_right(self.offsets, self.offsets[at], at) - 1

    def with_trailing_brackets(self, first: int, end: int) -> range:
        """Extend a range of lines over the blank lines and lone brackets that follow it in the same hunk."""
        return range(first, min(self.next_with_text(end), self.starts[self.hunk_of[end - 1] + 1]))


def sides_of(files: Sequence[FileDiff]) -> tuple[Side, Side]:
    """Return the removed lines of some files, and the added ones."""
    old_hunks = [_HunkStart(file, start) for file in files for start, _, _ in file.hunks]
    new_hunks = [_HunkStart(file, start) for file in files for start in new_starts(file.hunks)]
    text, hunks = b"".join(file.text for file in files), [hunk for file in files for hunk in file.hunks]
    return (
        Side(_REMOVED.findall(text), old_hunks, [removed for _, removed, _ in hunks]),
        Side(_ADDED.findall(text), new_hunks, [added for _, _, added in hunks]),
    )
