"""What an entry of a changelog claims: that some change is a fix, or answers an advisory."""

from typing import NamedTuple

from gitledger.topics.files.changelog_entries import section_of
from gitledger.topics.fixes.judging.security import has_words_for_a_vulnerability, own_advisories
from gitledger.topics.messages.citations import COMMIT_HASH
from gitledger.topics.messages.subjects import after_prefixes
from gitledger.topics.patterns import Pattern, PatternSet, lower

_IN_ENTRIES = PatternSet()
_CALLS_ITSELF_A_FIX = Pattern(r"^\W*(?:bug ?)?fix(?:e[sd])?\b")
_LINK_TARGET = _IN_ENTRIES.add(r"\]\([^)\s]*\)| <https?://[^>\s]*>`_+")
_OTHER_SPELLING = _IN_ENTRIES.add(
    r"https?://\S+/(?:pull|pulls|issues|merge_requests)/\d+\S*|:(?:pr|pull|issue|gh)\w*:`#?\d+`|\b(?:gh-|pr ?#?)\d+"
)
_DIGITS = Pattern(r"(\d+)\D*$")
_NAME = rf"\B[#!]\d+\b|{COMMIT_HASH}"
_NAMES = _IN_ENTRIES.add(_NAME)
# In "a regression from #8 (#9)", only the second is the fix. "By @ada in #9" is how GitHub credits it.
_CREDIT = _IN_ENTRIES.add(r"\bby @\S+ in ")
_OTHER_CHANGE = _IN_ENTRIES.add(
    rf"\b(?:from|in|by|since|of|with|after|to|reverts?|reverted|like)\s+(?:commit\s+)?[\[`]*(?:{_NAME})"
)
_CLOSING_MARKS = Pattern(rf"(?:[\s.,()\[\]]|\[\d+\]|{_NAME})+$")
_NAME_IN_CODE = Pattern(r"`[^`]*?(\w+)\W*`")
_OTHERS_CODE = Pattern(
    r"^\W*(?:[\w-]+\W+){0,4}?(?:upgrad|bump|updat)(?:e|ed|es)?\b.*\b(?:cve|ghsa|rustsec|v?\d+\.\d)|\bdependenc"
)
_SHORTEST_TITLE = 16


class Claim(NamedTuple):
    """An entry that tells of a fix, with all that may show which commit it means."""

    is_about_security: bool
    advisories: list[str]
    targets: list[str]
    """The starts of hashes, and the numbers of pull requests and issues with their marks."""
    title: str | None
    """Its words in lower case, which many projects take from the commit. None if they are too few to tell."""
    names: list[str]
    """The last part of each name in code, as a file for it would be called: in lower case and without `_`."""


def claim_of(text: str, heading: str) -> Claim | None:
    """Return what an entry claims, unless it is about no fix.

    >>> claim_of("Mend a regression from #8 in `Cart::LineItem` ([#9])", "Fixed")[2:]
    (['#9'], 'mend a regression from #8 in `cart::lineitem`', ['lineitem'])
    """
    section, advisories = section_of(heading), own_advisories(text)
    calls_itself_a_fix = any(map(_CALLS_ITSELF_A_FIX.is_in, (lower(text), after_prefixes(lower(text)))))
    if not (advisories or section in ("fix", "security") or calls_itself_a_fix):
        return None
    words = _with_plain_names(text)
    title, targets = _CLOSING_MARKS.remove(words), _targets_in(words)
    # No guess may give a dependency's advisory to the project's own code.
    if not targets and _OTHERS_CODE.is_in(words):
        return None
    return Claim(
        is_about_security=bool(advisories) or section == "security" or has_words_for_a_vulnerability(text),
        advisories=advisories,
        targets=targets,
        title=title if len(title) >= _SHORTEST_TITLE else None,
        names=[name.replace("_", "") for name in _NAME_IN_CODE.every(words, 1)] if "`" in words else [],
    )


def changes_named_by(text: str) -> list[str]:
    """Return the numbers and hashes by which an entry says which change it is about."""
    return _targets_in(_with_plain_names(text))


def _with_plain_names(text: str) -> str:
    """Return an entry in lower case, with `#8` for every spelling of that number."""
    words = _LINK_TARGET.replace(lower(text), lambda target: "]" if target[0] == "]" else "")
    return _OTHER_SPELLING.replace(words, lambda name: f"#{_DIGITS.first(name, 1)}")


def _targets_in(words: str) -> list[str]:
    return _NAMES.every(_OTHER_CHANGE.remove(_CREDIT.remove(words)))
