"""Splitting the change to a Rust file into two patches, of its code and of its tests, that each apply alone."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from gitledger.topics.fixes.rust_tests import mark_test_lines, split_lines

_CONTEXT = 3


class _Line(NamedTuple):
    sign: str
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

    Git's own diff may match a function's closing brace with a test's. Either half of it would then be no Rust.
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
    for place, line in enumerate(lines):
        if line.sign != " " and line.is_test == of_tests:
            shown.add(place)
            for side in (range(place - 1, -1, -1), range(place + 1, len(lines))):
                shown.update(takewhile(lambda each: lines[each].sign == " ", side[:_CONTEXT]))

    # What the other side adds is not there yet, and what it removes still is.
    view = [
        (place in shown, line.sign if line.is_test == of_tests else " ", line.text)
        for place, line in enumerate(lines)
        if line.is_test == of_tests or line.sign != "+"
    ]
    # Git takes a hunk that ends without context to be at the end of the file.
    is_shown = [shows or (place > 0 and view[place - 1][1] != " ") for place, (shows, _, _) in enumerate(view)]
    old_line = new_line = 0
    for shows, group in groupby(zip(is_shown, view, strict=True), itemgetter(0)):
        hunk = [(sign, text) for _, (_, sign, text) in group]
        old_count, new_count = (sum(sign != other for sign, _ in hunk) for other in "+-")
        if shows and any(sign != " " for sign, _ in hunk):
            yield f"@@ -{old_line + bool(old_count)},{old_count} +{new_line + bool(new_count)},{new_count} @@\n"
            for sign, text in hunk:
                yield sign + text if text.endswith("\n") else f"{sign}{text}\n\\ No newline at end of file\n"
        old_line, new_line = old_line + old_count, new_line + new_count
