"""How the ids of tasks and other entities are written, such as WORK-12, "PEP 572" or "WORK-134 through 139"."""

from functools import lru_cache

from gitledger.topics.patterns import LETTER, Pattern, has_letter, lower

# Matches a range of ids. The groups are the prefix and the two numbers. The word "to" is not accepted, because "WORK-8
# to WORK-10" just as often describes a renaming.
ID_RANGE = rf"({LETTER}+-)(\d{{1,9}}) ?(?:through|thru|\.\.\.?|…|–) ?(?:{LETTER}+-)?(\d{{1,9}})\b"

_LONGEST_RANGE = 200
_WHOLE_RANGE = Pattern(f"^{ID_RANGE}$")
_WORD_BEFORE_A_NUMBER = Pattern(rf"^(({LETTER}+)[ _-]?#?)\d")
_PADDED_NUMBER = Pattern(r"(?:^|[-/.])0+\d")


@lru_cache(maxsize=4096)
def plain_id(name: str) -> str:
    """Normalise an id for comparison: lower case, a dash before its number, and no leading zeros.

    >>> plain_id("ADR 0008"), plain_id("#work_012.01")
    ('adr-8', 'work-12.1')
    """
    plain = lower(name.strip(" #/"))
    if found := _WORD_BEFORE_A_NUMBER.groups(plain):
        opening, word = found
        plain = f"{word}-{plain.removeprefix(opening)}"
    return _PADDED_NUMBER.replace(plain, lambda padded: padded[:-1].rstrip("0") + padded[-1])


def is_distinctive_id(name: str) -> bool:
    """Tell whether an id is safe to search for in prose. A plain word or a bare number would match by accident."""
    return any(mark in name for mark in "-_0123456789") and has_letter(name)


def ids_in_range(text: str) -> list[str]:
    """Expand a range into its ids. A text that is not a range is returned as the only item.

    >>> ids_in_range("WORK-8 through WORK-10")
    ['WORK-8', 'WORK-9', 'WORK-10']
    """
    if not (found := _WHOLE_RANGE.groups(text)):
        return [text]
    prefix, first, last = found[0], int(found[1]), int(found[2])
    return [f"{prefix}{number}" for number in range(first, min(last, first + _LONGEST_RANGE) + 1)]
