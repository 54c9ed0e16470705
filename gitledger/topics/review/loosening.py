"""Telling whether one comparison or limit lets more through than another."""

import math
import re

from gitledger.topics.review.checks import NO_LIMIT, Check, Tokens

# Where each comparison turns, if its right side is 0, and whether it holds above that.
_TURNS = {b">": (0.5, True), b">=": (-0.5, True), b"<": (-0.5, False), b"<=": (0.5, False)}
_NUMBER = re.compile(rb"0x[0-9a-fA-F_]{1,20}|\d[\d_]{0,24}")


def is_limit(check: Check) -> bool:
    """Tell whether a check gives a number to a name such as `MAX_PARTS`."""
    return check.kind == "bound" and check.tokens[1:2] == (b"=",)


def subject_of(check: Check) -> Tokens | None:
    """Return what a comparison or a limit is about, which is its left side."""
    at = _operator(check)
    return None if at is None else check.tokens[:at]


def loosens(old: Check, new: Check, *, refuses: bool | None) -> bool:
    """Tell whether the second of two checks on the same subject lets more through.

    `refuses` says whether the code gives up when the condition holds, or when it does not. If it does neither, the
    right side is taken for an upper limit.

    >>> old, new = (Check("condition", (b"size", mark, b"MAX")) for mark in (b">=", b">"))
    >>> loosens(old, new, refuses=True), loosens(old, new, refuses=False)
    (True, False)
    """
    if (at := _operator(old)) is None or subject_of(old) != subject_of(new) or is_limit(old) != is_limit(new):
        return False
    rise = _rise(old.tokens[at + 1 :], new.tokens[at + 1 :])
    if is_limit(old) or rise is None:
        return bool(rise and rise > 0)
    (turn, holds_above), (new_turn, new_holds_above) = _TURNS[old.tokens[at]], _TURNS[new.tokens[at]]
    rise += new_turn - turn
    is_upper_limit = refuses is None or refuses == holds_above
    return holds_above == new_holds_above and (rise > 0 if is_upper_limit else rise < 0)


def _operator(check: Check) -> int | None:
    if is_limit(check):
        return 1
    places = [at for at, token in enumerate(check.tokens) if token in _TURNS and check.tokens[at - 1] != b"-"]
    return places[0] if places and check.kind == "condition" else None


def _rise(old: Tokens, new: Tokens) -> float | None:
    """Return by how much a value grows, or None if the two cannot be compared."""
    if old == new:
        return 0
    if new and new[0] in NO_LIMIT:
        return math.inf
    if new[: len(old)] == old and new[len(old)] in (b"*", b"+"):
        return math.inf
    before, after = _amount(old), _amount(new)
    return None if before is None or after is None else after - before


def _amount(tokens: Tokens) -> float | None:
    """Return the value of `100`, `64 * 1024` or `1 << 20`."""
    amount = 1.0
    for factor in b"".join(tokens).split(b"*"):
        number, _, shift = factor.partition(b"<<")
        if not _NUMBER.fullmatch(number) or (shift and not (shift.isdigit() and len(shift) <= 2)):
            return None
        amount *= int(number.replace(b"_", b""), 16 if number.startswith(b"0x") else 10) << int(shift or 0)
    return amount
