"""Telling the tests that Rust keeps inside a source file from the code around them, by a patch's hunks alone.

An index sees no more than those. Where the whole file is at hand, `rust_tests` tells exactly.
"""

import re
from collections.abc import Iterator

# `mod tests {`, `#[cfg(test)]` or `#[test]`. A pattern that opens with plain text is searched far faster.
_MARKER = re.compile(
    rb"test(?:(?<=\bmod test)s? ?\{|(?<=\[cfg\(test)\)|(?<=cfg\(all\(test),|(?<=\#\[test)\]|(?<=::test)(?:\]|\(\w+ =))"
)
# A marker covers one item, which ends at the marker's own indent. `#![cfg(test)]` covers the file.
_ITEM = re.compile(
    rb"""(?:\n.([ \t]*+)(?!\#!) | \A(?!\n))           # The marker is in a line, or in the hunk's header.
    (?:.*+(?<![{};])(?<![{};]\r)\n.)*+                # Attributes, and a long signature.
    (?:.*[};]\r?$ | (?:.*+\n.)+?(?(1)\1)\}.*)         # The rest of a statement, or of a block.
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLANK_CHANGE = re.compile(rb"\n[-+][ \t\r]*$", re.MULTILINE)


def count_inline_test_lines(hunks: bytes) -> int:
    """Return how many of the added and removed lines belong to tests."""
    return sum(map(_count_in_hunk, hunks.split(b"\n@@ "))) if _MARKER.search(hunks) else 0


def measure_inline_test_growth(hunks: bytes) -> int:
    """Return by how many lines the tests grow."""
    tests = b"".join(test for hunk in hunks.split(b"\n@@ ") for _, test in _split_hunk(hunk))
    return tests.count(b"\n+") - tests.count(b"\n-")


def without_inline_tests(hunks: bytes) -> bytes:
    """Return the text of some hunks that lies outside tests."""
    return b"".join(code for hunk in hunks.split(b"\n@@ ") for code, _ in _split_hunk(hunk))


def _count_in_hunk(hunk: bytes) -> int:
    pieces = list(_split_hunk(hunk))
    in_tests = sum(test.count(b"\n+") + test.count(b"\n-") for _, test in pieces)
    # Blank lines beside a changed test go with it.
    return in_tests and in_tests + sum(len(_BLANK_CHANGE.findall(code)) for code, _ in pieces)


def _split_hunk(hunk: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield each stretch of code with the test after it. The `@@` line names the enclosing item, so it counts too."""
    end = 0
    while marker := _MARKER.search(hunk, end):
        start = max(hunk.rfind(b"\n", 0, marker.start()), 0)
        code, end = hunk[end:start], item.end() if (item := _ITEM.match(hunk, start)) else len(hunk)
        yield code, hunk[start:end]
    yield hunk[end:], b""
