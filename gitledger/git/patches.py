"""Reading one file's patch into counts and hunk headers."""

import re

from gitledger.git.records import Describer, Patch
from gitledger.git.scanner import Scanner
from gitledger.git.text import decode_text

# No line within a patch starts like this: content always has a prefix.
PATCH_START = b"diff --"
_HUNK_HEADER = re.compile(rb"\n@@.*")


def read_patch(scanner: Scanner, path: str, describe: Describer | None = None, parent_count: int = 1) -> Patch:
    """Read the patch of one file, however large. For a merge, count the lines that differ from every parent.

    Only hunks that the scanner gives in one piece are described.
    """
    text, is_whole = scanner.lines_before(PATCH_START)
    start = text.find(b"\n@@")
    if start < 0:
        return Patch(None, None, "") if b"\nBinary files " in text else Patch(0, 0, "")
    text = text[start:]
    description = describe(path, text) if describe and is_whole else None
    additions, deletions, headers = 0, 0, ""
    while True:
        additions += text.count(b"\n" + b"+" * parent_count)
        deletions += text.count(b"\n" + b"-" * parent_count)
        headers += decode_text(b"".join(_HUNK_HEADER.findall(text)))
        if is_whole:
            return Patch(additions, deletions, headers, description)
        text, is_whole = scanner.lines_before(PATCH_START)
