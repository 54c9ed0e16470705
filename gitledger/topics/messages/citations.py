"""Finds where a message cites an earlier commit: to revert it, to blame it for a bug or to follow it up."""

from typing import Literal, NamedTuple

from gitledger.topics.patterns import Pattern, lower

COMMIT_HASH = r"\b[0-9a-f]{7,64}\b"

_BUG = r"(?:regressions?|bug|breakage|mistake|flaw|problem|issue|error|leak|crash)"
_BY = r"(?:in|by|from|since|with)"
# Words such as "added in 4f2a9c1" blame that commit only if they follow a word for a bug.
_BLAMING_WORDS = (
    rf"(?:(?:introduced|caused|broken|broke|broke it|regressed|born|crept in)\s+{_BY}"
    rf"|(?:regressions?|breakage)(?:[-:,]?\s*{_BY}|\s+of)"
    rf"|{_BUG},?\s+(?:was\s+)?(?:brought|added|came|comes|started|present|originat\w+)\s+(?:in\s+)?{_BY})"
)
# A citing phrase followed by a list of hashes. A phrase that blames may also be followed by pull request numbers.
_CITATION = Pattern(
    rf"(?i)\b(?:reverts?|fixes:|{_BLAMING_WORDS}|(?:bug|mistake)\s+(?:in|from|since)|follow[- ]?up (?:to|on|for)):?"
    rf"\s+(?:commits?:?\s+)?[`(]?{COMMIT_HASH}(?:(?:,|,?\s+and)\s+{COMMIT_HASH})*"
    rf"|\b{_BLAMING_WORDS}:?\s+(?:(?:pr|mr|pull request)\s*)?[#!]\d+(?:(?:,|,?\s+and)\s+[#!]\d+)*\b"
)
_CITED = Pattern(rf"[#!]\d+|{COMMIT_HASH}")

_OPENS_AS_A_REVERT = Pattern(r"^(revert(s|ed)?|back(ed)? ?out|rolled back)\b")
_REVERTS_A_COMMIT = Pattern(r"(?m)^This reverts commit")
_LISTS_A_REVERT = Pattern(r'(?im)^\W*revert:? "')
_AFTER_REVERT = Pattern(r"""(?i)^revert(: .+| ["'].+["'])""")
_IN_QUOTES = Pattern(r"""^:? ["'](.+)["']$""")

CitationKind = Literal["reverts", "follows_up", "introduced_by"]
_KINDS: dict[str, CitationKind] = {"revert": "reverts", "follow": "follows_up"}


class Citation(NamedTuple):
    """An earlier commit that a message cites, and why it does."""

    kind: CitationKind
    prefix: str
    """A hash, which may be abbreviated, or a pull request such as `#8` or `!8`."""


def citations_in(text: str) -> list[Citation]:
    """Return the commits that a text reverts, blames or follows up.

    >>> citations_in("This regressed in 4f2a9c1.")
    [Citation(kind='introduced_by', prefix='4f2a9c1')]
    """
    return [
        Citation(_KINDS.get(words[:6], "introduced_by"), prefix)
        for words in map(lower, _CITATION.every(text))
        for prefix in _CITED.every(words)
    ]


def opens_as_a_revert(text: str) -> bool:
    """Tell whether a lower-case text starts like a revert. "Revert to the default on errors" does not count."""
    return text.startswith(("re", "ba", "ro")) and _OPENS_AS_A_REVERT.is_in(text) and not text.startswith("revert to ")


def declares_revert(body: str) -> bool:
    """Tell whether a body has git's line "This reverts commit". A squash that merely lists a revert does not count."""
    return "This reverts commit" in body and _REVERTS_A_COMMIT.is_in(body) and not _LISTS_A_REVERT.is_in(body)


def reverted_title(title: str) -> str | None:
    """Return the title that a revert quotes.

    >>> reverted_title('Revert "Add a cache"'), reverted_title("revert: add a cache")
    ('Add a cache', 'add a cache')
    """
    if title[:6].lower() != "revert" or not (rest := _AFTER_REVERT.first(title, 1)):
        return None
    return _IN_QUOTES.first(rest, 1) or rest.removeprefix(": ")
