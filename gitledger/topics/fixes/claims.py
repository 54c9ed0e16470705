"""What an entry of a changelog claims: that some change is a fix, or answers an advisory."""

from typing import NamedTuple

from gitledger.topics.files.changelog_entries import section_of
from gitledger.topics.fixes.judging.security import has_words_for_a_vulnerability, own_advisories
from gitledger.topics.messages.entry_names import NAME, calls_itself_a_fix, names_in, with_plain_names
from gitledger.topics.patterns import Pattern

_CLOSING_MARKS = Pattern(rf"(?:[\s.,()\[\]]|\[\d+\]|{NAME})+$")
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
    if not (advisories or section in ("fix", "security") or calls_itself_a_fix(text)):
        return None
    words = with_plain_names(text)
    title, targets = _CLOSING_MARKS.remove(words), names_in(words)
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
