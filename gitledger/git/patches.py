"""Reading one file's patch into counts and hunk headers."""

import re

from gitledger.git.content import describe_content
from gitledger.git.records import Patch
from gitledger.git.scanner import Scanner
from gitledger.git.text import decode_text

# No line within a patch starts like this: content always has a prefix.
PATCH_START = b"diff --"
# Describing content is the costliest step, and tells nothing about prose, translations or data.
_MAX_DESCRIBED_BYTES = 1 << 17
_NO_CODE = (".md", ".txt", ".adoc", ".rst", ".po", ".pot", ".svg", ".csv", ".lock", "-lock.json", "-lock.yaml")

_HUNK_HEADER = re.compile(rb"\n@@.*")
_ADDED_RUN = re.compile(rb"\n\+.*+(?:\n\+.*+)*+")
_REMOVED_RUN = re.compile(rb"\n-.*+(?:\n-.*+)*+")


def read_patch(scanner: Scanner, path: str, parent_count: int = 1) -> Patch:
    """Read the patch of one file, however large. For a merge, count the lines that differ from every parent."""
    text, is_whole = scanner.lines_before(PATCH_START)
    start = text.find(b"\n@@")
    if start < 0:
        return Patch(None, None, "") if b"\nBinary files " in text else Patch(0, 0, "")
    text = text[start:]
    if is_whole and parent_count == 1 and len(text) <= _MAX_DESCRIBED_BYTES and not path.endswith(_NO_CODE):
        added = b"".join(_ADDED_RUN.findall(text)).replace(b"\n+", b"\n")
        removed = b"".join(_REMOVED_RUN.findall(text)).replace(b"\n-", b"\n")
        content = describe_content(path, text, added, removed)
        return Patch(added.count(b"\n"), removed.count(b"\n"), _hunk_headers(text), content)

    additions, deletions, headers = 0, 0, []
    while True:
        additions += text.count(b"\n" + b"+" * parent_count)
        deletions += text.count(b"\n" + b"-" * parent_count)
        headers.append(_hunk_headers(text))
        if is_whole:
            return Patch(additions, deletions, "".join(headers))
        text, is_whole = scanner.lines_before(PATCH_START)


def _hunk_headers(text: bytes) -> str:
    return decode_text(b"".join(_HUNK_HEADER.findall(text)))
