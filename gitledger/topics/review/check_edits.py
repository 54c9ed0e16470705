"""Compares the checks before and after one edit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gitledger.topics.review.checks import CodeCheck, checks_in, value_as_conditions
from gitledger.topics.review.patches import Edit
from gitledger.topics.review.statements import ContextClue, Statement, context_clues, split_statements

# In statements. A longer body under a condition is not compared.
_LONGEST_BODY = 4


class PlacedCheck(NamedTuple):
    """A check with its statement and position, on the old or the new side of an edit."""

    check: CodeCheck
    statement: bytes
    line: int
    """The statement's first line within the edit. On the old side, this is a line number of the old file."""
    context_clues: list[ContextClue]
    is_unmatched: bool = True
    """Whether the other side lacks it."""


class CheckEdit(NamedTuple):
    """How the checks differ between the two sides of an edit."""

    lost: list[PlacedCheck]
    gained: list[PlacedCheck]
    kept: list[PlacedCheck]
    """The checks of the old side whose statement changes, but which are still there."""
    with_new_body: list[PlacedCheck]
    """The conditions that are on both sides, but whose body has gained or changed a statement."""
    written: list[PlacedCheck]
    """All checks in the new or changed statements of the new side."""
    values: set[CodeCheck]
    """The expressions that only the new side assigns or returns, read as conditions: `ok = n < MAX` gives `n < MAX`."""


def compare_checks(edit: Edit) -> CheckEdit:
    """Return the checks that an edit loses, gains and keeps."""
    old, new = (split_statements(edit.above + own + edit.below) for own in (edit.removed, edit.added))
    old_indexes, new_indexes = (
        _changed_indexes(edit, old, new, len(edit.removed)),
        _changed_indexes(edit, new, old, len(edit.added)),
    )
    before, after = list(_checks_at(edit, old, old_indexes)), list(_checks_at(edit, new, new_indexes))
    old_values, new_values = (
        Counter(check for at in indexes for check in value_as_conditions(edit.path, side[at].text))
        for side, indexes in ((old, old_indexes), (new, new_indexes))
    )
    lost, kept = _split_by_match(before, after, new_values)
    gained, known = _split_by_match(after, before, old_values)
    old_texts, by_text = {each.text for each in old}, {new[at].text: at for at in new_indexes}
    old_statements = {each.check: each.statement for each in kept}
    with_new_body = [
        each
        for each in known
        if each.check.kind == "condition"
        and _has_a_new_body(new, by_text[each.statement], old_texts, old_statements.get(each.check, b""))
    ]
    return CheckEdit(lost, gained, kept, with_new_body, after, set(new_values - old_values))


def _has_a_new_body(side: Sequence[Statement], at: int, old_texts: set[bytes], old_statement: bytes) -> bool:
    """Tell whether the statement at index `at` has a short body with a new statement in it.

    `return` is not new if the old side had it anywhere, be it only within the one-line `if (x) return`.
    """
    body = list(takewhile(lambda each: each.indent > side[at].indent, side[at + 1 : at + 1 + _LONGEST_BODY + 1]))
    is_new = (each.text not in old_texts and each.text not in old_statement for each in body)
    return len(body) <= _LONGEST_BODY and any(is_new)


def _changed_indexes(edit: Edit, side: Sequence[Statement], other: Sequence[Statement], length: int) -> list[int]:
    """Return the indexes of the statements that the other side lacks. Context lines are paired off first."""
    unpaired, start = Counter(each.text for each in other), len(edit.above)
    changed = []
    for at in sorted(range(len(side)), key=lambda at: side[at].start < start + length and side[at].end > start):
        unpaired[side[at].text] -= 1
        if unpaired[side[at].text] < 0:
            changed.append(at)
    return sorted(changed)


def _checks_at(edit: Edit, side: Sequence[Statement], indexes: list[int]) -> Iterator[PlacedCheck]:
    for at in indexes:
        statement = side[at]
        line = edit.line + min(max(statement.start, len(edit.above)), statement.end - 1) - len(edit.above)
        for check in checks_in(edit.path, statement.text):
            yield PlacedCheck(check, statement.text, line, context_clues(side, at))


def _split_by_match(
    checks: list[PlacedCheck], others: list[PlacedCheck], values: Counter[CodeCheck]
) -> tuple[list[PlacedCheck], list[PlacedCheck]]:
    """Split the checks into those with no match on the other side, and those with one.

    Equal checks are paired first, and then reworded ones, which have the same kind and `head`.
    """
    unpaired = Counter(each.check for each in others) | values
    reworded = Counter(
        (each.kind, each.head) for each in (unpaired - Counter(each.check for each in checks)).elements()
    )
    unmatched, matched = list[PlacedCheck](), list[PlacedCheck]()
    for each in checks:
        if unpaired[each.check]:
            unpaired[each.check] -= 1
        elif reworded[each.check.kind, each.check.head]:
            reworded[each.check.kind, each.check.head] -= 1
        else:
            unmatched.append(each)
            continue
        matched.append(each._replace(is_unmatched=False))
    return unmatched, matched
