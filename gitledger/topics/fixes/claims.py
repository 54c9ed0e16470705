"""Reads an entry of a changelog for its claim that some change is a fix, or answers a security advisory."""

from typing import NamedTuple

from gitledger.topics.files.changelog_entries import section_of
from gitledger.topics.fixes.judging.security import has_words_for_a_vulnerability, own_advisories
from gitledger.topics.messages.entry_names import (
    CHANGE_REFERENCE,
    calls_itself_a_fix,
    normalise_references,
    references_in,
)
from gitledger.topics.patterns import Pattern

_CLOSING_MARKS = Pattern(rf"(?:[\s.,()\[\]]|\[\d+\]|{CHANGE_REFERENCE})+$")
_NAME_IN_CODE = Pattern(r"`[^`]*?(\w+)\W*`")
_ABOUT_A_DEPENDENCY = Pattern(
    r"^\W*(?:[\w-]+\W+){0,4}?(?:upgrad|bump|updat)(?:e|ed|es)?\b.*\b(?:cve|ghsa|rustsec|v?\d+\.\d)|\bdependenc"
)
_SHORTEST_TITLE = 16


class Claim(NamedTuple):
    """A changelog entry that describes a fix, with the clues to which commit it refers to."""

    is_about_security: bool
    advisories: list[str]
    targets: list[str]
    """The abbreviated hashes that it names, and the pull requests and issues, such as `#9`."""
    title: str | None
    """Its text in lower case, which is often the commit's title. None if it is too short to identify a commit."""
    names: list[str]
    """The last part of each name in backticks, in lower case and without `_`, for comparison with file names."""


def claim_of(text: str, heading: str) -> Claim | None:
    """Return what an entry claims, or None if it is not about a fix.

    >>> claim_of("Mend a regression from #8 in `Cart::LineItem` ([#9])", "Fixed")[2:]
    (['#9'], 'mend a regression from #8 in `cart::lineitem`', ['lineitem'])
    """
    section, advisories = section_of(heading), own_advisories(text)
    if not (advisories or section in ("fix", "security") or calls_itself_a_fix(text)):
        return None
    words = normalise_references(text)
    title, targets = _CLOSING_MARKS.remove(words), references_in(words)
    # An entry about a dependency that names no commit is dropped, or else a guess could attach that dependency's
    # advisory to the project's own code.
    if not targets and _ABOUT_A_DEPENDENCY.is_in(words):
        return None
    return Claim(
        is_about_security=bool(advisories) or section == "security" or has_words_for_a_vulnerability(text),
        advisories=advisories,
        targets=targets,
        title=title if len(title) >= _SHORTEST_TITLE else None,
        names=[name.replace("_", "") for name in _NAME_IN_CODE.every(words, 1)] if "`" in words else [],
    )
