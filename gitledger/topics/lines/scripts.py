"""Edit scripts, and what one does to the origins of a file's lines."""

from array import array
from collections.abc import Iterable
from itertools import starmap
from struct import Struct
from typing import TypeAlias

Hunk = tuple[int, int, int]
"""How many old lines come before it, how many it removes, and how many it adds."""
Origins: TypeAlias = "array[int]"
"""For each line of a file, the number of the commit that wrote it. Versions share these, so none is ever changed."""

UNKNOWN = 0
"""The origin of a line that history does not show. Commits are numbered from 1."""
NO_LINES: Origins = array("I")

_HUNK = Struct("<3I")


def pack_script(hunks: Iterable[Hunk]) -> bytes:
    """Return hunks in the form in which they are stored."""
    return b"".join(starmap(_HUNK.pack, hunks))


def unpack_script(script: bytes) -> list[Hunk]:
    """Undo `pack_script`."""
    return list(_HUNK.iter_unpack(script))


def apply_script(old: Origins, hunks: list[Hunk], author: int, *, is_ignored: bool = False) -> Origins:
    """Return the origins after a script. An ignored author's lines go to whoever wrote those in their place."""
    new, position, own = array("I"), 0, array("I", [author])
    for start, removed, added in hunks:
        new += old[position:start]
        if is_ignored and removed:
            new.extend(old[start + line * removed // added] for line in range(added))
        else:
            new += own * added
        position = start + removed
    new += old[position:]
    return new


def overlay_script(old: Origins, hunks: list[Hunk], others: Origins) -> Origins:
    """Return the origins after a script whose added lines have theirs from another parent of a merge."""
    new, position = array("I"), 0
    for start, removed, added in hunks:
        new += old[position:start]
        new += padded(others[len(new) : len(new) + added], added)
        position = start + removed
    new += old[position:]
    return new


def padded(origins: Origins, length: int) -> Origins:
    """Return the origins of at least so many lines. A missing tree can hide how long a file was."""
    return origins + array("I", [UNKNOWN]) * (length - len(origins)) if len(origins) < length else origins
