"""Fingerprints of the lines of code that a patch writes and removes.

They show that a commit removes lines which another wrote, without the ledger storing the lines. A fingerprint is a
checksum of a line without its layout. A short line such as `return None` may stand in several places of a file, so
the low bits of its fingerprint also take in the line before it. The high bits depend on the line alone, and so still
find it after its neighbour has changed.
"""

from collections.abc import Iterable
from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import strip_layout

NEIGHBOUR_BITS = 10
_NEIGHBOUR_MASK = (1 << NEIGHBOUR_BITS) - 1
SHORTEST_DISTINCTIVE_LINE = 25


def fingerprint_lines(hunks: bytes) -> tuple[list[int], list[int]]:
    """Return the fingerprints of the written lines and of the removed ones. A line that only moves is in neither."""
    if not (found := LOGIC.findall(hunks)):
        return [], []
    # This runs for every line of history, so it calls nothing that it can do for all lines at once.
    marks, lines = zip(*found, strict=True)
    written, removed = set[int](), set[int]()
    old = new = b""
    for mark, code in zip(marks, strip_layout(b"\n".join(lines)).split(b"\n"), strict=True):
        if mark == b" ":
            old = new = code
            continue
        if mark == b"+":
            fingerprints, neighbour, new = written, new, code
        else:
            fingerprints, neighbour, old = removed, old, code
        if len(code) >= SHORTEST_DISTINCTIVE_LINE:
            fingerprints.add(crc32(code))
        elif code:
            fingerprints.add(crc32(code) ^ (crc32(neighbour) & _NEIGHBOUR_MASK))
    return sorted(written - removed), sorted(removed - written)


def high_bits_of_fingerprints(lines: Iterable[bytes]) -> set[int]:
    """Return the part of each line's fingerprint that does not depend on its neighbour."""
    return {crc32(code) >> NEIGHBOUR_BITS for code in strip_layout(b"\n".join(lines)).split(b"\n") if code}
