"""Counting the old lines that an edit touches, by their origins: removed lines, and statements around each hunk.

For a fix, these counts are the evidence for which earlier commit caused the bug.
"""

from collections import defaultdict
from itertools import chain

from attrs import define

from gitledger.topics.lines.scripts import CARRIED_CODE, CODE, NO_STATEMENT, Lines, Origins
from gitledger.topics.lines.steps import ReplayedVersion

_NEIGHBOURS = 3
"""How many statements above a hunk, and how many below it, count as its neighbours."""
_STATEMENTS_AROUND_AN_INSERTION = 5
"""An insertion removes no line that would show where the bug was, so more statements around it are counted."""
_MAX_LINES_TO_A_NEIGHBOUR = 100
_MAX_HUNKS_WITH_CONTEXT = 12
"""An edit with more hunks changes enough lines to do without context, and such edits have half of all hunks."""


@define
class Touch:
    """How many lines with the same origins an edit touches, and in which way."""

    line_count: int = 0
    """The lines that it removes."""
    code_count: int = 0
    """The removed lines that are code, and that the commit does not merely move or reformat."""
    neighbour_count: int = 0
    """The statements next to an insertion, and the lines of code that the edit only moves or reformats."""
    context_count: int = 0
    """The statements next to removed code, and those that are near an insertion but too far to be its neighbours."""
    line_number: int | None = None
    """One line to show as evidence, from 1 in the parent's file: removed code, else a neighbour, else context."""


def touches_of(step: ReplayedVersion) -> dict[Origins, Touch]:
    """Return how a non-merge commit touches the old lines of one file, grouped by their origins."""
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
    """Return the old lines that count as neighbours, and those that count as context. Only source code has context."""
    neighbours, context = list[int](), list[int]()
    hunks = _relevant_hunks(step)
    has_context = step.edit.added_marks is not None and len(hunks) <= _MAX_HUNKS_WITH_CONTEXT
    for start, end, is_insertion in hunks:
        if is_insertion:
            for side in _statements_around(
                step.old, start, end, _STATEMENTS_AROUND_AN_INSERTION if has_context else _NEIGHBOURS
            ):
                neighbours += side[:_NEIGHBOURS]
                context += side[_NEIGHBOURS:]
        elif has_context:
            context += chain(*_statements_around(step.old, start, end, _NEIGHBOURS))
    return neighbours, context


def _relevant_hunks(step: ReplayedVersion) -> list[tuple[int, int, bool]]:
    """Return the start and end of each hunk's old lines, and whether it is an insertion.

    A hunk that replaces comments or blank lines with code is an insertion too. Hunks that change only comments or
    imports are left out, unless no hunk changes code.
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
    """Return up to `count` statements above a range of lines, and as many below it, the nearest first."""
    above = range(start - 1, max(start - 1 - _MAX_LINES_TO_A_NEIGHBOUR, -1), -1)
    below = range(end, min(end + _MAX_LINES_TO_A_NEIGHBOUR, len(old)))
    return _first_statements(old, above, count), _first_statements(old, below, count)


def _first_statements(old: Lines, lines: range, count: int) -> list[int]:
    found = []
    for line in lines:
        if old[line].first != NO_STATEMENT:
            found.append(line)
            if len(found) == count:
                break
    return found
