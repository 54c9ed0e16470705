"""What an entry of a changelog says of its change: its numbers and hashes, and whether it is a fix."""

from gitledger.topics.messages.citations import COMMIT_HASH
from gitledger.topics.messages.subjects import after_prefixes
from gitledger.topics.patterns import Pattern, PatternSet, lower

NAME = rf"\B[#!]\d+\b|{COMMIT_HASH}"

_IN_ENTRIES = PatternSet()
_CALLS_ITSELF_A_FIX = Pattern(r"^\W*(?:bug ?)?fix(?:e[sd])?\b")
_LINK_TARGET = _IN_ENTRIES.add(r"\]\([^)\s]*\)| <https?://[^>\s]*>`_+")
_OTHER_SPELLING = _IN_ENTRIES.add(
    r"https?://\S+/(?:pull|pulls|issues|merge_requests)/\d+\S*|:(?:pr|pull|issue|gh)\w*:`#?\d+`|\b(?:gh-|pr ?#?)\d+"
)
_DIGITS = Pattern(r"(\d+)\D*$")
_NAMES = _IN_ENTRIES.add(NAME)
# In "a regression from #8 (#9)", only the second is the fix. "By @ada in #9" is how GitHub credits it.
_CREDIT = _IN_ENTRIES.add(r"\bby @\S+ in ")
_OTHER_CHANGE = _IN_ENTRIES.add(
    rf"\b(?:from|in|by|since|of|with|after|to|reverts?|reverted|like)\s+(?:commit\s+)?[\[`]*(?:{NAME})"
)


def with_plain_names(text: str) -> str:
    """Return an entry in lower case, with `#8` for every spelling of that number."""
    words = _LINK_TARGET.replace(lower(text), lambda target: "]" if target[0] == "]" else "")
    return _OTHER_SPELLING.replace(words, lambda name: f"#{_DIGITS.first(name, 1)}")


def names_in(words: str) -> list[str]:
    """Return the names in such a text, but for those that it gives to other changes.

    >>> names_in(with_plain_names("Mend a regression from #8 (:pr:`9`)"))
    ['#9']
    """
    return _NAMES.every(_OTHER_CHANGE.remove(_CREDIT.remove(words)))


def calls_itself_a_fix(text: str) -> bool:
    """Tell whether an entry opens with a word such as "Fixed", perhaps after its area."""
    return any(map(_CALLS_ITSELF_A_FIX.is_in, (lower(text), after_prefixes(lower(text)))))
