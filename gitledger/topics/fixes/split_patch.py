"""Splitting the change to a Rust file into two patches, of its code and of its tests, that each apply alone."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from gitledger.topics.fixes.rust_tests import mark_test_lines, split_lines

_CONTEXT = 3


class _Line(NamedTuple):
    marker: str
    text: str
    is_test: bool


_Piece = tuple[bool, list[str]]
"""One line of code, or all lines of some adjacent tests."""


def split_rust_change(old: str, new: str) -> tuple[str, str]:
    """Return the hunks that change the code, and those that change the tests."""
    lines = list(_compare(_pieces(old), _pieces(new)))
    return "".join(_hunks(lines, of_tests=False)), "".join(_hunks(lines, of_tests=True))


def _pieces(source: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    for is_test, group in groupby(zip(mark_test_lines(source), split_lines(source), strict=True), itemgetter(0)):
        lines = [line for _, line in group]
        pieces += [(True, lines)] if is_test else [(False, [line]) for line in lines]
    return pieces


def _compare(old: list[_Piece], new: list[_Piece]) -> Iterator[_Line]:
    """Compare the code with a placeholder for each run of tests, and then those runs.

    Git's own diff may match a function's closing brace with a test's. Then neither patch alone would give valid Rust.
    """
    old_code, new_code = ([None if is_test else lines[0] for is_test, lines in side] for side in (old, new))
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old_code, new_code).get_opcodes():
        before, after = old[start:end], new[new_start:new_end]
        if kind == "equal":
            for (is_test, old_lines), (_, new_lines) in zip(before, after, strict=True):
                yield from _compare_lines(old_lines, new_lines, is_test)
        else:
            yield from (_Line("-", line, is_test) for is_test, lines in before for line in lines)
            yield from (_Line("+", line, is_test) for is_test, lines in after for line in lines)


def _compare_lines(old: list[str], new: list[str], is_test: bool) -> Iterator[_Line]:
    if old == new:
        yield from (_Line(" ", line, is_test) for line in old)
        return
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from (_Line(" " if kind == "equal" else "-", line, is_test) for line in old[start:end])
        yield from (_Line("+", line, is_test) for line in new[new_start:new_end] if kind != "equal")


def _hunks(lines: Sequence[_Line], *, of_tests: bool) -> Iterator[str]:
    """Yield the text of the patch of the tests, or of the code.

    A hunk's context stops at the other patch's changes, so that the two apply in either order.
    """
    shown: set[int] = set()
    for index, line in enumerate(lines):
        if line.marker != " " and line.is_test == of_tests:
            shown.add(index)
            for side in (range(index - 1, -1, -1), range(index + 1, len(lines))):
                shown.update(takewhile(lambda each: lines[each].marker == " ", side[:_CONTEXT]))

    # This patch applies to the old file, which lacks what the other patch adds and still has what that removes.
    view = [
        (index in shown, line.marker if line.is_test == of_tests else " ", line.text)
        for index, line in enumerate(lines)
        if line.is_test == of_tests or line.marker != "+"
    ]
    # Git takes a hunk that ends without context to be at the end of the file, so always show one more line.
    is_shown = [shows or (index > 0 and view[index - 1][1] != " ") for index, (shows, _, _) in enumerate(view)]
    old_line = new_line = 0
    for shows, group in groupby(zip(is_shown, view, strict=True), itemgetter(0)):
        hunk = [(marker, text) for _, (_, marker, text) in group]
        old_count, new_count = (sum(marker != other for marker, _ in hunk) for other in "+-")
        if shows and any(marker != " " for marker, _ in hunk):
            yield f"@@ -{old_line + bool(old_count)},{old_count} +{new_line + bool(new_count)},{new_count} @@\n"
            for marker, text in hunk:
                yield marker + text if text.endswith("\n") else f"{marker}{text}\n\\ No newline at end of file\n"
        old_line, new_line = old_line + old_count, new_line + new_count
