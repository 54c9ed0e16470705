"""Prints of the lines of code that a patch writes and removes. They show when one commit mends another's own lines."""

from zlib import crc32

from gitledger.topics.files.code_lines import LOGIC
from gitledger.topics.files.layout import ink

# Nearly all fixes to a file are shorter, and longer patches would cost time and space.
_MAX_PRINTED_BYTES = 1 << 14
# A shorter line may stand in several places of a file, so its print takes in the line before it.
_LEAST_INK_ALONE = 25


def print_lines(hunks: bytes) -> tuple[list[int], list[int]] | tuple[None, None]:
    """Return the prints of the lines that are written, and of those that are removed. A line that moves is neither."""
    if len(hunks) > _MAX_PRINTED_BYTES:
        return None, None
    written, removed = set[int](), set[int]()
    old = new = 0
    for mark, line in LOGIC.findall(hunks):
        if not (code := ink(line)):
            continue
        alone, is_telling = crc32(code), len(code) >= _LEAST_INK_ALONE
        if mark == b"+":
            written.add(alone if is_telling else crc32(code, new))
            new = alone
        elif mark == b"-":
            removed.add(alone if is_telling else crc32(code, old))
            old = alone
        else:
            old = new = alone
    return sorted(written - removed), sorted(removed - written)
