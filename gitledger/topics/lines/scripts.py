"""Edit scripts, and what one does to the origins of a file's lines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from struct import Struct, pack, unpack
from typing import NamedTuple

Triple = tuple[int, int, int]
Hunk = Triple
"""How many old lines come before it, how many it removes, and how many it adds."""

UNKNOWN = 0
"""The origin of a line that history does not show. Commits are numbered from 1."""
NO_STATEMENT = -1
"""The first origin of a comment, a blank line or a lone bracket, which tell nothing of how old the code is."""
CODE, CARRIED_CODE = 1, 2
"""The marks of a removed line of code: one that is gone or changed, and one that the commit says again."""


class Origins(NamedTuple):
    """Three commits that a line comes from, by their numbers.

    If commit 1 writes `n = len(a)`, 2 makes that `n = len(a) - 1`, and 3 indents it, they are 3, 2 and 1.
    """

    blamed: int
    """The one that `git blame` names."""
    true: int
    """The one that last changed what the line says, so neither one that moved it nor one that laid it out anew."""
    first: int
    """The one that wrote it in its first form, before all moves and rewordings."""


Lines = Sequence[Origins]
"""A file. Versions share these, so none is ever changed."""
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
    """Return a file after a script, given all its added lines in a row."""
    new, position, taken = list[Origins](), 0, 0
    for start, removed, count in hunks:
        new += old[position:start]
        new += added[taken : taken + count]
        position, taken = start + removed, taken + count
    new += old[position:]
    return new


def lines_added_in(new: Lines, hunks: list[Hunk]) -> list[Origins]:
    """Return the lines of a file that a script which leads to it adds."""
    spans = zip(new_starts(hunks), hunks, strict=True)
    return [line for start, (_, _, count) in spans for line in padded(new[start : start + count], count)]


def padded(lines: Lines, length: int) -> Lines:
    """Return at least so many lines. A missing tree can hide how long a file was."""
    return [*lines, *[UNKNOWN_LINE] * (length - len(lines))] if len(lines) < length else lines


class Fate(NamedTuple):
    """What an edit script makes of some lines."""

    lines: range
    """The new lines that stand in their place."""
    disturbance: int
    """How many lines are removed and added by the hunks that reach into them. 0 if they only shift."""


def follow_lines(hunks: Sequence[Hunk], lines: range) -> Fate:
    """Follow some old lines through a script. Here two lines come in at the top, and the sixth becomes three.

    >>> follow_lines([(0, 0, 2), (5, 1, 3)], range(3, 4))
    Fate(lines=range(5, 6), disturbance=0)
    >>> follow_lines([(0, 0, 2), (5, 1, 3)], range(5, 6))
    Fate(lines=range(7, 10), disturbance=4)
    """
    above = [hunk for hunk in hunks if hunk[0] + hunk[1] <= lines.start]
    among = [hunk for hunk in hunks[len(above) :] if hunk[0] < lines.stop]
    first = min([lines.start, *(start for start, _, _ in among)])
    end = max([lines.stop, *(start + removed for start, removed, _ in among)])
    shift, growth = (sum(added - removed for _, removed, added in each) for each in (above, among))
    return Fate(range(first + shift, end + shift + growth), sum(removed + added for _, removed, added in among))
