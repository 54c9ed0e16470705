"""The checks that one edit adds and removes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gitledger.topics.review.checks import CodeCheck, checks_in, value_as_conditions
from gitledger.topics.review.patches import Edit
from gitledger.topics.review.statements import Mark, Statement, marks, split_statements

_LONGEST_BODY = 4


class PlacedCheck(NamedTuple):
    """A check on one side of an edit."""

    check: CodeCheck
    statement: bytes
    line: int
    """Where the statement meets the edit. For one on the old side, this is its line in the old file."""
    marks: list[Mark]
    is_unmatched: bool = True
    """Whether the other side lacks it."""


class CheckEdit(NamedTuple):
    """How the checks differ between the two sides of an edit."""

    lost: list[PlacedCheck]
    gained: list[PlacedCheck]
    kept: list[PlacedCheck]
    """Those of the old side that are still there, in a statement that changes."""
    mended: list[PlacedCheck]
    """Conditions of the new side that were there before, and now do something else, or also tidy up."""
    written: list[PlacedCheck]
    """All those of the statements that are new."""
    values: set[CodeCheck]
    """What the new statements assign or return."""


def compare_checks(edit: Edit) -> CheckEdit:
    """Return the checks that only one side of an edit has."""
    old, new = (split_statements(edit.above + own + edit.below) for own in (edit.removed, edit.added))
    old_places, new_places = _changed(edit, old, new, len(edit.removed)), _changed(edit, new, old, len(edit.added))
    before, after = list(_placed(edit, old, old_places)), list(_placed(edit, new, new_places))
    old_values, new_values = (
        Counter(check for at in places for check in value_as_conditions(edit.path, side[at].text))
        for side, places in ((old, old_places), (new, new_places))
    )
    lost, kept = _part(before, after, new_values)
    gained, known = _part(after, before, old_values)
    old_texts, by_text = {each.text for each in old}, {new[at].text: at for at in new_places}
    old_statements = {each.check: each.statement for each in kept}
    mended = [
        each
        for each in known
        if each.check.kind == "condition"
        and _has_a_new_body(new, by_text[each.statement], old_texts, old_statements.get(each.check, b""))
    ]
    return CheckEdit(lost, gained, kept, mended, after, set(new_values - old_values))


def _has_a_new_body(side: Sequence[Statement], at: int, old_texts: set[bytes], old_statement: bytes) -> bool:
    """Tell whether a short body under a statement has anything that neither stood by itself before, nor within it."""
    body = list(takewhile(lambda each: each.indent > side[at].indent, side[at + 1 : at + 1 + _LONGEST_BODY + 1]))
    is_new = (each.text not in old_texts and each.text not in old_statement for each in body)
    return len(body) <= _LONGEST_BODY and any(is_new)


def _changed(edit: Edit, side: Sequence[Statement], other: Sequence[Statement], length: int) -> list[int]:
    """Return the places of the statements that the other side lacks. Those around the edit are matched first."""
    spare, start = Counter(each.text for each in other), len(edit.above)
    changed = []
    for at in sorted(range(len(side)), key=lambda at: side[at].start < start + length and side[at].end > start):
        spare[side[at].text] -= 1
        if spare[side[at].text] < 0:
            changed.append(at)
    return sorted(changed)


def _placed(edit: Edit, side: Sequence[Statement], places: list[int]) -> Iterator[PlacedCheck]:
    for at in places:
        statement = side[at]
        line = edit.line + min(max(statement.start, len(edit.above)), statement.end - 1) - len(edit.above)
        for check in checks_in(edit.path, statement.text):
            yield PlacedCheck(check, statement.text, line, marks(side, at))


def _part(
    checks: list[PlacedCheck], others: list[PlacedCheck], values: Counter[CodeCheck]
) -> tuple[list[PlacedCheck], list[PlacedCheck]]:
    """Return the checks that have no match on the other side, and those that do. Equal ones are matched first."""
    spare = Counter(each.check for each in others) | values
    reworded = Counter((each.kind, each.head) for each in (spare - Counter(each.check for each in checks)).elements())
    unmatched, matched = list[PlacedCheck](), list[PlacedCheck]()
    for each in checks:
        if spare[each.check]:
            spare[each.check] -= 1
        elif reworded[each.check.kind, each.check.head]:
            reworded[each.check.kind, each.check.head] -= 1
        else:
            unmatched.append(each)
            continue
        matched.append(each._replace(is_unmatched=False))
    return unmatched, matched
