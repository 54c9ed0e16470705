"""Fingerprints of the lines of code that a patch adds and removes.

They show that one commit removes lines which another added, without the ledger having to store the lines. A fingerprint
is the CRC-32 of a line after `strip_layout`.

A short line such as `return None` may occur in several places of a file, so a checksum of the preceding line is mixed
into the low bits of its fingerprint. The high bits depend only on the line itself, so they still match after the
preceding line has changed.

The fingerprints are stored in the columns `written_prints` and `removed_prints` of `raw.file_changes`.
"""

from collections.abc import Iterable
from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import strip_layout

NEIGHBOUR_BITS = 10
"""How many low bits of a short line's fingerprint depend on the preceding line."""
_NEIGHBOUR_MASK = (1 << NEIGHBOUR_BITS) - 1
SHORTEST_DISTINCTIVE_LINE = 25
"""A line with at least this many bytes after `strip_layout` is fingerprinted without the preceding line."""


def fingerprint_lines(hunks: bytes) -> tuple[list[int], list[int]]:
    """Return the fingerprints of the added lines and of the removed lines. A line that only moves is in neither."""
    if not (found := LOGIC.findall(hunks)):
        return [], []
    # This loop runs for every line in the history, so the layout is stripped from all lines in one call.
    prefixes, lines = zip(*found, strict=True)
    written, removed = set[int](), set[int]()
    old = new = b""
    for prefix, code in zip(prefixes, strip_layout(b"\n".join(lines)).split(b"\n"), strict=True):
        if prefix == b" ":
            old = new = code
            continue
        if prefix == b"+":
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
