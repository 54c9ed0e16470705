"""Telling the tests that Rust keeps inside a source file from the code around them."""

import re

# `mod tests {`, `#[cfg(test)]` or `#[test]`. A pattern that opens with plain text is searched far faster.
_MARKER = re.compile(
    rb"test(?:(?<=\bmod test)s? ?\{|(?<=\[cfg\(test)\)|(?<=cfg\(all\(test),|(?<=\#\[test)\]|(?<=::test)(?:\]|\(\w+ =))"
)
_WHOLE_FILE = -1


def count_inline_test_lines(hunks: bytes) -> int:
    """Return how many of the added and removed lines belong to tests."""
    count = 0
    for hunk in hunks.split(b"\n@@ ") if _MARKER.search(hunks) else ():
        if _MARKER.search(hunk):
            header, *lines = hunk.split(b"\n")
            # Git names the enclosing item in the header, so a hunk among tests starts with a marker.
            lines.insert(0, b" " + header.partition(b"@@ ")[2])
            count += _count_side(lines, b"+") + _count_side(lines, b"-")
    return count


def _count_side(lines: list[bytes], side: bytes) -> int:
    """A marker covers one item, which ends at the marker's own indent. Blank lines go with the tests."""
    in_tests = blank = 0
    item_indent, is_block = None, False
    for line in lines:
        sign, text = line[:1], line[1:].strip()
        if sign not in (b" ", side):
            continue
        if not text:
            blank += sign == side
            continue
        indent = line.index(text, 1)
        if item_indent is None and _MARKER.search(text):
            item_indent, is_block = _WHOLE_FILE if text.startswith(b"#!") else indent, False
        in_tests += item_indent is not None and sign == side
        if indent == item_indent:
            if text.startswith(b"}") or (not is_block and text.endswith((b";", b"}", b","))):
                item_indent = None
            is_block |= text.endswith(b"{")
    return in_tests and in_tests + blank
