"""Prints of the lines of code that a patch writes and removes. They show when one commit mends another's own lines."""

from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import ink

# A shorter line may stand in several places of a file, so its print takes in the line before it.
_LEAST_INK_ALONE = 25
_NO_INK = [crc32(b"")]


def print_lines(hunks: bytes) -> tuple[list[int], list[int]]:
    """Return the prints of the lines that are written, and of those that are removed. A line that moves is neither."""
    if not (found := LOGIC.findall(hunks)):
        return [], []
    # This runs for every line of history, so it calls nothing that it can do for all lines at once.
    marks, lines = zip(*found, strict=True)
    written, removed = list[bytes](), list[bytes]()
    old = new = b""
    for mark, code in zip(marks, ink(b"\n".join(lines)).split(b"\n"), strict=True):
        if mark == b" ":
            old = new = code
        elif mark == b"+":
            written.append(new + code if 0 < len(code) < _LEAST_INK_ALONE else code)
            new = code
        else:
            removed.append(old + code if 0 < len(code) < _LEAST_INK_ALONE else code)
            old = code
    ours, theirs = set(map(crc32, written)), set(map(crc32, removed))
    return sorted(ours.difference(theirs, _NO_INK)), sorted(theirs.difference(ours, _NO_INK))
