"""Reading one file's patch into counts and hunks."""

import re

from gitledger.git.content import describe_content
from gitledger.git.records import Hunk, Patch
from gitledger.git.scanner import Scanner
from gitledger.git.text import decode_text

# No line within a patch starts like this: content always has a prefix.
PATCH_START = b"diff --"
_HUNK = re.compile(rb"\n@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@ ?(.*)")
_DENSE_HUNK = re.compile(rb"\n@@@+ -(\d+),?(\d*) [-\d, ]+\+(\d+),?(\d*) @@@+ ?(.*)")


def read_patch(scanner: Scanner) -> Patch:
    """Read the patch of one file, however large."""
    pieces = scanner.lines_before(PATCH_START)
    first = next(pieces)
    start = first.find(b"\n@@")
    if start < 0:
        return Patch(None, None, []) if b"\nBinary files " in first else Patch(0, 0, [])
    text = first[start:]
    additions, deletions, hunks = text.count(b"\n+"), text.count(b"\n-"), _find_hunks(_HUNK, text)
    content = describe_content(text)
    for piece in pieces:
        additions += piece.count(b"\n+")
        deletions += piece.count(b"\n-")
        hunks += _find_hunks(_HUNK, piece)
        content = None
    return Patch(additions, deletions, hunks, content)


def read_dense_patch(scanner: Scanner, parent_count: int) -> Patch:
    """Read one file of a merge's `--cc` patch, counting the lines that differ from every parent."""
    additions, deletions, hunks = 0, 0, list[Hunk]()
    for piece in scanner.lines_before(PATCH_START):
        text = piece if hunks else piece[piece.find(b"\n@@") :]
        additions += text.count(b"\n" + b"+" * parent_count)
        deletions += text.count(b"\n" + b"-" * parent_count)
        hunks += _find_hunks(_DENSE_HUNK, text)
    return Patch(additions, deletions, hunks)


def _find_hunks(pattern: re.Pattern[bytes], text: bytes) -> list[Hunk]:
    return [
        Hunk(int(old), int(old_lines or 1), int(new), int(new_lines or 1), decode_text(context) or None)
        for old, old_lines, new, new_lines, context in pattern.findall(text)
    ]
