"""Reads a changelog entry: the pull requests, issues and commits that it refers to, and whether it is a fix."""

from gitledger.topics.messages.citations import COMMIT_HASH
from gitledger.topics.messages.subjects import after_prefixes
from gitledger.topics.patterns import Pattern, PatternSet, lower

CHANGE_REFERENCE = rf"\B[#!]\d+\b|{COMMIT_HASH}"
"""Matches a reference to a change: a number such as `#8` or `!8`, or a commit hash."""

_IN_ENTRIES = PatternSet()
_CALLS_ITSELF_A_FIX = Pattern(r"^\W*(?:bug ?)?fix(?:e[sd])?\b")
_LINK_TARGET = _IN_ENTRIES.add(r"\]\([^)\s]*\)| <https?://[^>\s]*>`_+")
_OTHER_SPELLING = _IN_ENTRIES.add(
    r"https?://\S+/(?:pull|pulls|issues|merge_requests)/\d+\S*|:(?:pr|pull|issue|gh)\w*:`#?\d+`|\b(?:gh-|pr ?#?)\d+"
)
_DIGITS = Pattern(r"(\d+)\D*$")
_NAMES = _IN_ENTRIES.add(CHANGE_REFERENCE)
# In "a regression from #8 (#9)", only #9 is the entry's own change. But "by @ada in #9" is how GitHub credits the
# entry's own change, so those words are removed first.
_CREDIT = _IN_ENTRIES.add(r"\bby @\S+ in ")
_OTHER_CHANGE = _IN_ENTRIES.add(
    rf"\b(?:from|in|by|since|of|with|after|to|reverts?|reverted|like)\s+(?:commit\s+)?[\[`]*(?:{CHANGE_REFERENCE})"
)


def normalise_references(text: str) -> str:
    """Return an entry in lower case, with links and spellings such as "GH-8" or "PR 8" rewritten as `#8`."""
    words = _LINK_TARGET.replace(lower(text), lambda target: "]" if target[0] == "]" else "")
    return _OTHER_SPELLING.replace(words, lambda name: f"#{_DIGITS.first(name, 1)}")


def references_in(words: str) -> list[str]:
    """Return the references to an entry's own change. `words` must come from `normalise_references`.

    >>> references_in(normalise_references("Mend a regression from #8 (:pr:`9`)"))
    ['#9']
    """
    return _NAMES.every(_OTHER_CHANGE.remove(_CREDIT.remove(words)))


def calls_itself_a_fix(text: str) -> bool:
    """Tell whether an entry starts with a word such as "Fixed", possibly after a prefix such as "parser: "."""
    return any(map(_CALLS_ITSELF_A_FIX.is_in, (lower(text), after_prefixes(lower(text)))))
