"""Edit scripts, and what one does to the origins of a file's lines.

A line has two. Its *origin* is the commit that `git blame` names. Its *true origin* is the commit that last changed
what it says, so neither one that moved it nor one that laid it out anew.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import starmap
from struct import Struct
from typing import TypeAlias

Triple = tuple[int, int, int]
Hunk = Triple
"""How many old lines come before it, how many it removes, and how many it adds."""
Origins: TypeAlias = "array[int]"
"""For each line of a file, the numbers of its two origins as one. Versions share these, so none is ever changed."""

UNKNOWN = 0
"""The origin of a line that history does not show. Commits are numbered from 1."""
NO_LINES: Origins = array("Q")
CODE, CARRIED_CODE = 1, 2
"""The marks of a removed line of code: one that is gone or changed, and one that the commit says again."""

TRUE_ORIGIN = (1 << 32) - 1
"""The bits that hold a line's true origin."""
BOTH_ORIGINS = (1 << 64) - 1

_TRIPLE = Struct("<3I")


def pack_triples(triples: Iterable[Triple]) -> bytes:
    """Return hunks or runs in the form in which they are stored."""
    return b"".join(starmap(_TRIPLE.pack, triples))


def unpack_triples(packed: bytes) -> list[Triple]:
    """Undo `pack_triples`."""
    return list(_TRIPLE.iter_unpack(packed))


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


def join_origins(origin: int, true_origin: int) -> int:
    """Return the one number that stands for a line's two origins."""
    return origin << 32 | true_origin


def split_origins(both: int) -> tuple[int, int]:
    """Undo `join_origins`."""
    return both >> 32, both & TRUE_ORIGIN


def apply_script(old: Origins, hunks: list[Hunk], author: int, inherited: int = 0) -> Origins:
    """Return the origins after a script. A line takes the `inherited` bits from the one that was in its place."""
    new, position, own = array("Q"), 0, array("Q", [join_origins(author, author)])
    for start, removed, added in hunks:
        new += old[position:start]
        if inherited and removed:
            new.extend(own[0] & ~inherited | old[start + line * removed // added] & inherited for line in range(added))
        else:
            new += own * added
        position = start + removed
    new += old[position:]
    return new


def overlay_script(old: Origins, hunks: list[Hunk], others: Origins) -> Origins:
    """Return the origins after a script whose added lines have theirs from another parent of a merge."""
    new, position = array("Q"), 0
    for start, removed, added in hunks:
        new += old[position:start]
        new += padded(others[len(new) : len(new) + added], added)
        position = start + removed
    new += old[position:]
    return new


def with_true_origins(origins: Origins, runs: Iterable[Triple]) -> Origins:
    """Return the origins with other true ones, given the first line, the length and the true origin of each run."""
    new = origins[:]
    for first, length, true_origin in runs:
        for line in range(first, min(first + length, len(new))):
            new[line] = new[line] & ~TRUE_ORIGIN | true_origin
    return new


def padded(origins: Origins, length: int) -> Origins:
    """Return the origins of at least so many lines. A missing tree can hide how long a file was."""
    return origins + array("Q", [UNKNOWN]) * (length - len(origins)) if len(origins) < length else origins
