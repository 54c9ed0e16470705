"""Telling the tests that Rust keeps inside a source file from the code around them."""

import re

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


def _count_in_hunk(hunk: bytes) -> int:
    """Count a hunk's changed lines among tests. Git names the enclosing item in the header, so that may be a marker."""
    in_tests = blank = end = 0
    while marker := _MARKER.search(hunk, end):
        start = max(hunk.rfind(b"\n", 0, marker.start()), 0)
        blank += len(_BLANK_CHANGE.findall(hunk, end, start))
        end = item.end() if (item := _ITEM.match(hunk, start)) else len(hunk)
        in_tests += hunk.count(b"\n+", start, end) + hunk.count(b"\n-", start, end)
    # Blank lines beside a changed test go with it.
    return in_tests and in_tests + blank + len(_BLANK_CHANGE.findall(hunk, end))
