"""Whose lines an edit touches: those that it removes, and the statements around each of its hunks."""

from collections import defaultdict
from itertools import chain

from attrs import define

from gitledger.topics.lines.scripts import CARRIED_CODE, CODE, NO_STATEMENT, Lines, Origins
from gitledger.topics.lines.steps import ReplayedVersion

_NEIGHBOURS = 3
"""How many statements on each side of a hunk count as beside it."""
_AROUND_AN_INSERTION = 5
"""What an insertion mends is not shown by any line, so more are followed there."""
_MOST_LINES_TO_A_NEIGHBOUR = 100
_MOST_HUNKS_WITH_CONTEXT = 12
"""An edit with more has enough lines of its own, and such edits hold half of all hunks."""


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


def touches_of(step: ReplayedVersion) -> dict[Origins, Touch]:
    """Return how a commit that is no merge touches the lines of one file."""
    touches, old = defaultdict[Origins, Touch](Touch), step.old
    if not old:
        return touches
    removed = [line for start, count, _ in step.hunks for line in range(start, start + count)]
    for line, mark in zip(removed, step.edit.code_marks or b"", strict=False):
        touch = touches[old[line]]
        touch.line_count += 1
        if mark:
            touch.code_count += mark == CODE
            touch.neighbour_count += mark == CARRIED_CODE
            touch.line_number = touch.line_number or line + 1
    neighbours, context = _surroundings(step)
    for line in neighbours:
        touch = touches[old[line]]
        touch.neighbour_count += 1
        touch.line_number = touch.line_number or line + 1
    for line in context:
        touch = touches[old[line]]
        touch.context_count += 1
        touch.line_number = touch.line_number or line + 1
    return touches


def _surroundings(step: ReplayedVersion) -> tuple[list[int], list[int]]:
    """Return the statements beside an edit's insertions, and its further context. Only source code has the latter."""
    neighbours, context = list[int](), list[int]()
    hunks = _telling_hunks(step)
    has_context = step.edit.added_marks is not None and len(hunks) <= _MOST_HUNKS_WITH_CONTEXT
    for start, end, is_insertion in hunks:
        if is_insertion:
            for side in _statements_around(step.old, start, end, _AROUND_AN_INSERTION if has_context else _NEIGHBOURS):
                neighbours += side[:_NEIGHBOURS]
                context += side[_NEIGHBOURS:]
        elif has_context:
            context += chain(*_statements_around(step.old, start, end, _NEIGHBOURS))
    return neighbours, context


def _telling_hunks(step: ReplayedVersion) -> list[tuple[int, int, bool]]:
    """Return the lines that each hunk replaces, and whether it only inserts, or puts code where none was.

    Where a comment or an import goes tells only if no code changes.
    """
    removed_marks, added_marks = step.edit.code_marks or b"", step.edit.added_marks
    with_code, others = list[tuple[int, int, bool]](), list[tuple[int, int, bool]]()
    removed_before = added_before = 0
    for start, removed, added in step.hunks:
        removes_code = any(removed_marks[removed_before : removed_before + removed])
        adds_code = not removed if added_marks is None else any(added_marks[added_before : added_before + added])
        is_insertion = not removed or (adds_code and not removes_code)
        (with_code if removes_code or adds_code else others).append((start, start + removed, is_insertion))
        removed_before, added_before = removed_before + removed, added_before + added
    return with_code or others


def _statements_around(old: Lines, start: int, end: int, count: int) -> tuple[list[int], list[int]]:
    """Return so many statements above some lines, and so many below them, the nearest first."""
    above = range(start - 1, max(start - 1 - _MOST_LINES_TO_A_NEIGHBOUR, -1), -1)
    below = range(end, min(end + _MOST_LINES_TO_A_NEIGHBOUR, len(old)))
    return _first_statements(old, above, count), _first_statements(old, below, count)


def _first_statements(old: Lines, lines: range, count: int) -> list[int]:
    found = []
    for line in lines:
        if old[line].first != NO_STATEMENT:
            found.append(line)
            if len(found) == count:
                break
    return found
