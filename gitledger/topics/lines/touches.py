"""Whose lines an edit touches: those that it removes, and the statements around each of its hunks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrs import define

from gitledger.topics.lines.scripts import CARRIED_CODE, CODE, NO_STATEMENT, Lines, Origins
from gitledger.topics.lines.steps import Step

_NEIGHBOURS = 3
"""How many statements on each side of a hunk count as beside it."""
_AROUND_AN_INSERTION = 5
"""What an insertion mends is not shown by any line, so more are followed there."""
_MOST_LINES_TO_A_NEIGHBOUR = 100


@define
class Touch:
    """How an edit touches the lines that have the same origins."""

    line_count: int = 0
    """The lines that it removes."""
    code_count: int = 0
    """The code among those that is gone or changed."""
    neighbour_count: int = 0
    """The statements beside an insertion, and the code that it only moves or lays out anew."""
    context_count: int = 0
    """The statements beside code that it removes, and those further from an insertion."""
    line_number: int | None = None
    """The most telling of all these, counted from 1 in the parent's file."""


class _Hunk(NamedTuple):
    start: int
    end: int
    removes_code: bool
    adds_code: bool


def touches_of(step: Step) -> dict[Origins, Touch]:
    """Return how a commit that is no merge touches the lines of one file."""
    touches, hunks = defaultdict[Origins, Touch](Touch), list(_with_kinds(step))
    removed = [line for start, count, _ in step.hunks for line in range(start, start + count)]
    for line, mark in zip(removed, step.edit.code_marks or b"", strict=False):
        touch = touches[step.old[line]]
        touch.line_count += 1
        if mark:
            touch.code_count += mark == CODE
            touch.neighbour_count += mark == CARRIED_CODE
            touch.line_number = touch.line_number or line + 1
    # Where a comment or an import goes tells only if no code changes.
    telling = [hunk for hunk in hunks if hunk.removes_code or hunk.adds_code] or hunks
    for start, end, removes_code, _ in telling:
        for distance, line in _neighbours(step.old, start, end, _NEIGHBOURS if removes_code else _AROUND_AN_INSERTION):
            touch = touches[step.old[line]]
            if removes_code or distance > _NEIGHBOURS:
                touch.context_count += 1
            else:
                touch.neighbour_count += 1
            touch.line_number = touch.line_number or line + 1
    return touches


def _with_kinds(step: Step) -> Iterator[_Hunk]:
    removed_marks, added_marks = step.edit.code_marks or b"", step.edit.added_marks
    removed_before = added_before = 0
    for start, removed, added in step.hunks:
        removes_code = any(removed_marks[removed_before : removed_before + removed])
        adds_code = added_marks is None or any(added_marks[added_before : added_before + added])
        yield _Hunk(start, start + removed, removes_code, adds_code)
        removed_before, added_before = removed_before + removed, added_before + added


def _neighbours(old: Lines, start: int, end: int, count: int) -> Iterator[tuple[int, int]]:
    """Yield so many of the nearest statements above some lines, and then below them, each after its distance."""
    above = range(start - 1, max(start - 1 - _MOST_LINES_TO_A_NEIGHBOUR, -1), -1)
    for side in above, range(end, min(end + _MOST_LINES_TO_A_NEIGHBOUR, len(old))):
        distance = 0
        for line in side:
            if old[line].first != NO_STATEMENT:
                yield (distance := distance + 1), line
                if distance == count:
                    break
