"""Edit scripts, and how they are applied to the origins of a file's lines.

An *edit script* is a diff without its text: a list of hunks, each of which is three numbers.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from struct import Struct, pack, unpack
from typing import NamedTuple

Triple = tuple[int, int, int]
Hunk = Triple
"""The number of old lines before the hunk, the number that it removes, and the number that it adds."""

UNKNOWN = 0
"""The origin of a line whose commit is not known, as in a shallow clone. Commits are numbered from 1."""
NO_STATEMENT = -1
"""Stands for the first origin of a comment, a blank line or a lone bracket, which do not show how old code is."""
CODE, CARRIED_CODE = 1, 2
"""Values in `code_marks`: a removed line of code that is deleted or changed, and one that is moved or reformatted."""


class Origins(NamedTuple):
    """Three commits that a line comes from, by their numbers.

    If commit 1 writes `n = len(a)`, 2 makes that `n = len(a) - 1`, and 3 indents it, they are 3, 2 and 1.
    """

    blamed: int
    """The commit that `git blame` names."""
    true: int
    """The *true origin*: the last commit that changed the line's meaning. Moves and reformatting do not count."""
    first: int
    """The *first origin*: the commit that wrote the line in its first form, before all moves and rewordings."""


Lines = Sequence[Origins]
"""A version of a file, as the origins of its lines. Versions share these sequences, so they must not be changed."""
UNKNOWN_LINE = Origins(UNKNOWN, UNKNOWN, UNKNOWN)

_TRIPLE = Struct("<3i")


def pack_triples(triples: Iterable[Triple]) -> bytes:
    """Return hunks or runs in the form in which they are stored."""
    return b"".join(starmap(_TRIPLE.pack, triples))


def unpack_triples(packed: bytes) -> list[Triple]:
    """Undo `pack_triples`."""
    return list(_TRIPLE.iter_unpack(packed))


def pack_numbers(numbers: Sequence[int]) -> bytes:
    """Return some origins in the form in which they are stored."""
    return pack(f"<{len(numbers)}i", *numbers)


def unpack_numbers(packed: bytes) -> Sequence[int]:
    """Undo `pack_numbers`."""
    return unpack(f"<{len(packed) // 4}i", packed)


def new_starts(hunks: Iterable[Hunk]) -> Iterator[int]:
    """Yield how many new lines come before each hunk."""
    growth = 0
    for start, removed, added in hunks:
        yield start + growth
        growth += added - removed


def added_lines(hunks: list[Hunk]) -> Iterator[int]:
    """Yield the number of each line that a script adds, from 0."""
    for start, (_, _, added) in zip(new_starts(hunks), hunks, strict=True):
        yield from range(start, start + added)


def apply_script(old: Lines, hunks: list[Hunk], added: Lines) -> list[Origins]:
    """Return the lines of a file after an edit script. `added` has the added lines of all hunks, in order."""
    new, position, taken = list[Origins](), 0, 0
    for start, removed, count in hunks:
        new += old[position:start]
        new += added[taken : taken + count]
        position, taken = start + removed, taken + count
    new += old[position:]
    return new


def lines_added_in(new: Lines, hunks: list[Hunk]) -> list[Origins]:
    """Return the lines of `new` that the hunks added. `new` is the file after those hunks."""
    spans = zip(new_starts(hunks), hunks, strict=True)
    return [line for start, (_, _, count) in spans for line in padded(new[start : start + count], count)]


def padded(lines: Lines, length: int) -> Lines:
    """Pad a file with unknown lines up to `length`. It can be too short if git lacks a tree of an earlier commit."""
    return [*lines, *[UNKNOWN_LINE] * (length - len(lines))] if len(lines) < length else lines


class FollowedLines(NamedTuple):
    """Where a range of old lines ends up after an edit script, and how much it was changed."""

    lines: range
    """The new lines that correspond to the old ones."""
    changed_line_count: int
    """The number of lines removed and added by the hunks that overlap the range. 0 if the range only shifts."""


def follow_lines(hunks: Sequence[Hunk], lines: range) -> FollowedLines:
    """Follow some old lines through a script. Here two lines come in at the top, and the sixth becomes three.

    >>> follow_lines([(0, 0, 2), (5, 1, 3)], range(3, 4))
    FollowedLines(lines=range(5, 6), changed_line_count=0)
    >>> follow_lines([(0, 0, 2), (5, 1, 3)], range(5, 6))
    FollowedLines(lines=range(7, 10), changed_line_count=4)
    """
    above = [hunk for hunk in hunks if hunk[0] + hunk[1] <= lines.start]
    among = [hunk for hunk in hunks[len(above) :] if hunk[0] < lines.stop]
    first = min([lines.start, *(start for start, _, _ in among)])
    end = max([lines.stop, *(start + removed for start, removed, _ in among)])
    shift, growth = (sum(added - removed for _, removed, added in each) for each in (above, among))
    return FollowedLines(
        range(first + shift, end + shift + growth), sum(removed + added for _, removed, added in among)
    )
