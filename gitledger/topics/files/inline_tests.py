"""Separates the tests that Rust keeps inside a source file from the code around them, using only a patch's hunks.

This is a heuristic for indexing, which does not read whole files. `rust_tests` is exact, but needs the whole file.
"""

import re
from collections.abc import Iterator

# Matches `mod tests {`, `#[cfg(test)]` or `#[test]`. It starts with the literal "test" and looks behind for the rest,
# because a pattern that starts with a literal is searched far faster.
_MARKER = re.compile(
    rb"test(?:(?<=\bmod test)s? ?\{|(?<=\[cfg\(test)\)|(?<=cfg\(all\(test),|(?<=\#\[test)\]|(?<=::test)(?:\]|\(\w+ =))"
)
# A marker applies to one Rust item, which ends at the marker's own indent. `#![cfg(test)]` applies to the whole file.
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
    # If a hunk changes a test, its changed blank lines count as test lines too.
    return in_tests and in_tests + sum(len(_BLANK_CHANGE.findall(code)) for code, _ in pieces)


def _split_hunk(hunk: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Split a hunk into pairs of ordinary code and the test that follows it.

    The `@@` line is searched too, because it names the enclosing item, which may be `mod tests`.
    """
    end = 0
    while marker := _MARKER.search(hunk, end):
        start = max(hunk.rfind(b"\n", 0, marker.start()), 0)
        code, end = hunk[end:start], item.end() if (item := _ITEM.match(hunk, start)) else len(hunk)
        yield code, hunk[start:end]
    yield hunk[end:], b""
