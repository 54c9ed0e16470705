"""Prints of the lines of code that a patch writes and removes. They show when one commit mends another's own lines.

A print is a checksum of a line without its layout. A short line may stand in several places of a file, so the low bits
of its print also take in the line before it. The high bits always depend on the line alone, and so find it again after
its neighbour has changed.
"""

from collections.abc import Iterable
from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import ink

NEIGHBOUR_BITS = 10
_NEIGHBOUR_MASK = (1 << NEIGHBOUR_BITS) - 1
LEAST_INK_ALONE = 25


def print_lines(hunks: bytes) -> tuple[list[int], list[int]]:
    """Return the prints of the lines that are written, and of those that are removed. A line that moves is neither."""
    if not (found := LOGIC.findall(hunks)):
        return [], []
    # This runs for every line of history, so it calls nothing that it can do for all lines at once.
    marks, lines = zip(*found, strict=True)
    written, removed = set[int](), set[int]()
    old = new = b""
    for mark, code in zip(marks, ink(b"\n".join(lines)).split(b"\n"), strict=True):
        if mark == b" ":
            old = new = code
            continue
        if mark == b"+":
            prints, neighbour, new = written, new, code
        else:
            prints, neighbour, old = removed, old, code
        if len(code) >= LEAST_INK_ALONE:
            prints.add(crc32(code))
        elif code:
            prints.add(crc32(code) ^ (crc32(neighbour) & _NEIGHBOUR_MASK))
    return sorted(written - removed), sorted(removed - written)


def high_bits_of_prints(lines: Iterable[bytes]) -> set[int]:
    """Return the part of each line's print that does not depend on its neighbour."""
    return {crc32(code) >> NEIGHBOUR_BITS for code in ink(b"\n".join(lines)).split(b"\n") if code}
