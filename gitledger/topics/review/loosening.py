"""Telling whether one comparison or limit lets more through than another."""

import math
import re
from itertools import pairwise

from gitledger.topics.review.checks import COMPARISONS, NO_LIMIT, CodeCheck, Tokens

# For each comparison of an integer with 0: the point at which its result flips, and whether it is true above that
# point.
_FLIP_POINTS = {b">": (0.5, True), b">=": (-0.5, True), b"<": (-0.5, False), b"<=": (0.5, False)}
_NUMBER = re.compile(rb"(?i)0x(?P<hex>[\da-f_]{1,20})[ul]*|(?P<decimal>\d[\d_]{0,24}(?:\.\d{1,9})?)(?:[a-z]+\d*)?")
_POWER = re.compile(rb"(\d{1,9})(\*\*|<<)(\d{1,2})\b")
_OFFSET = re.compile(rb"(.*[^-+*])([-+]\d{1,9})")


def is_limit(check: CodeCheck) -> bool:
    """Tell whether a check gives a number to a name such as `MAX_PARTS`."""
    return check.kind == "bound" and check.tokens[1:2] == (b"=",)


def subject_of(check: CodeCheck) -> Tokens | None:
    """Return the tokens before a check's limit or list, such as `size` in `size > MAX`, or None if it has neither.

    Only checks with the same subject can be compared.
    """
    at = _operator(check)
    return None if at is None else check.tokens[:at]


def loosens(old: CodeCheck, new: CodeCheck, *, refuses: bool | None) -> bool:
    """Tell whether the second of two checks on the same subject lets more through.

    `refuses` is True if the code rejects input when the condition is true, and False if it does when it is false. If it
    is None, only `n < limit` can be judged, whose body runs for more values as the limit rises.

    >>> old, new = (CodeCheck("condition", (b"size", mark, b"MAX")) for mark in (b">=", b">"))
    >>> loosens(old, new, refuses=True), loosens(old, new, refuses=False)
    (True, False)
    """
    if (at := _operator(old)) is None or subject_of(old) != subject_of(new) or old.kind != new.kind:
        return False
    (operator, *before), (new_operator, *after) = old.tokens[at:], new.tokens[at:]
    if operator == b"in" == new_operator:
        return _loosens_a_list(set(before), set(after), refuses, is_negated=old.tokens[at - 1] == b"not")
    if (rise := _rise(b"".join(before), b"".join(after))) is None:
        return False
    if old.kind == "bound":
        return rise < 0 if old.head[0].lower() == b"max" and not is_limit(old) else rise > 0
    if operator not in _FLIP_POINTS or new_operator not in _FLIP_POINTS:
        return False
    (flip, holds_above), (new_flip, new_holds_above) = _FLIP_POINTS[operator], _FLIP_POINTS[new_operator]
    rise = rise if operator == new_operator else rise + new_flip - flip
    if refuses is None and holds_above:
        return False
    is_upper_limit = bool(refuses) == holds_above
    return holds_above == new_holds_above and (rise > 0 if is_upper_limit else rise < 0)


def _loosens_a_list(old: set[bytes], new: set[bytes], refuses: bool | None, *, is_negated: bool) -> bool:
    """Tell whether a list of rejected values gets shorter, or a list of allowed values gets longer."""
    if refuses is None:
        return False
    old, new = old - {b","}, new - {b","}
    return new < old if refuses != is_negated else new > old


def _operator(check: CodeCheck) -> int | None:
    """Return the index of the token before the limit: `=`, a comparison, `in`, or the last comma of `min(n, 100)`."""
    if is_limit(check):
        return 1
    operators = {b","} if check.kind == "bound" else {b"in", *COMPARISONS} if check.kind == "condition" else set()
    indexes = [
        at for at, (before, token) in enumerate(pairwise(check.tokens), 1) if token in operators and before != b"-"
    ]
    return (indexes[-1] if check.kind == "bound" else indexes[0]) if indexes else None


def _rise(old: bytes, new: bytes) -> float | None:
    """Return a number that is above 0 if a value grows, or None if the two cannot be compared."""
    if new in NO_LIMIT and old not in NO_LIMIT:
        return math.inf
    (old_factor, old_names, old_offset), (factor, names, offset) = _split_product(old), _split_product(new)
    if names != old_names:
        return math.inf if new.startswith((old + b"*", old + b"+")) else None
    if names and factor != old_factor:
        return math.copysign(math.inf, factor - old_factor)
    return factor + offset - old_factor - old_offset


def _split_product(value: bytes) -> tuple[float, list[bytes], int]:
    """Take `2*64*KB-1` apart into the product of its numbers, its other factors, and what is added."""
    value, offset = found.groups() if (found := _OFFSET.fullmatch(value)) else (value, b"0")
    product, names = 1.0, []
    for factor in _POWER.sub(_evaluate_power, value).split(b"*"):
        if number := _NUMBER.fullmatch(factor.replace(b"_", b"")):
            product *= int(number["hex"], 16) if number["hex"] else float(number["decimal"])
        else:
            names.append(factor)
    return product, names, int(offset)


def _evaluate_power(power: re.Match[bytes]) -> bytes:
    base, exponent = int(power[1]), int(power[3])
    return b"%d" % (base**exponent if power[2] == b"**" else base << exponent)
