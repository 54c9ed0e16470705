"""Prints of the lines of code that a patch writes and removes. They show when one commit mends another's own lines."""

from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import ink

# A shorter line may stand in several places of a file, so its print takes in the line before it.
_LEAST_INK_ALONE = 25


def print_lines(hunks: bytes) -> tuple[list[int], list[int]]:
    """Return the prints of the lines that are written, and of those that are removed. A line that moves is neither."""
    written, removed = set[int](), set[int]()
    old = new = b""
    for mark, line in LOGIC.findall(hunks):
        if mark == b" ":
            old = new = line
        elif mark == b"+":
            written.add(_print(new, line))
            new = line
        else:
            removed.add(_print(old, line))
            old = line
    return sorted(written - removed - {0}), sorted(removed - written - {0})


def _print(before: bytes, line: bytes) -> int:
    """Return 0 for a line without ink."""
    code = ink(line)
    return crc32(ink(before) + code if 0 < len(code) < _LEAST_INK_ALONE else code)
