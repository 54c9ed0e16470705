"""Splits a file's hunks into the removed lines and the added lines, with their line numbers."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

LONGEST_LINE = 64 << 10
"""The longest line whose text is kept, in bytes. Longer lines are minified code or data, which nobody reads."""

_HEADER_OR_RUN = re.compile(rb"\n@@ -(\d+)\S* \+(\d+)|((?:\n .*+)++)|((?:\n-.*+)++)|((?:\n\+.*+)++)")
_LONG_LINE = re.compile(rb"\n.{%d}" % (LONGEST_LINE + 1))


class Lines(NamedTuple):
    """Some lines of one side of a patch."""

    runs: list[tuple[int, int]]
    """The line numbers, as half-open ranges: (8, 10) means lines 8 and 9."""
    text: bytes | None
    """The lines, each preceded by a newline. None if they are too long to keep."""


def split_sides(hunks: bytes) -> tuple[Lines, Lines]:
    r"""Return the removed lines and the added ones.

    >>> split_sides(b"\n@@ -7,3 +7,4 @@\n a\n-b\n+B\n c\n+d")
    (Lines(runs=[(8, 9)], text=b'\nb'), Lines(runs=[(8, 9), (10, 11)], text=b'\nB\nd'))
    """
    old_runs, new_runs, old_texts, new_texts = [], [], [], []
    old_line = new_line = 0
    for old_start, new_start, context, removed, added in _HEADER_OR_RUN.findall(hunks):
        if context:
            old_line += (count := context.count(b"\n"))
            new_line += count
        elif removed:
            old_runs.append((old_line, old_line := old_line + removed.count(b"\n")))
            old_texts.append(removed)
        elif added:
            new_runs.append((new_line, new_line := new_line + added.count(b"\n")))
            new_texts.append(added)
        else:
            old_line, new_line = int(old_start), int(new_start)
    return (
        Lines(old_runs, b"".join(old_texts).replace(b"\n-", b"\n")),
        Lines(new_runs, b"".join(new_texts).replace(b"\n+", b"\n")),
    )


def set_long_lines_apart(lines: Lines) -> Iterator[Lines]:
    """Split lines into consecutive stretches that are either all kept or all too long. The latter have no text."""
    if not lines.text:
        return
    if len(lines.text) <= LONGEST_LINE or not _LONG_LINE.search(lines.text):
        yield lines
        return
    numbered = zip(chain.from_iterable(range(*run) for run in lines.runs), lines.text.split(b"\n")[1:], strict=True)
    for are_long, stretch in groupby(numbered, key=lambda each: len(each[1]) > LONGEST_LINE):
        numbers, texts = zip(*stretch, strict=True)
        yield Lines([(number, number + 1) for number in numbers], None if are_long else b"\n" + b"\n".join(texts))
