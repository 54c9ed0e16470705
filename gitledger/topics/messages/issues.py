"""Finds the issues and tickets that a message refers to, and whether it says that the commit closes them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gitledger.topics.messages.advisories import DATABASES
from gitledger.topics.patterns import IN_MESSAGES, Pattern

CLOSING_WORD = r"(?i:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:issue +)?)"
# Some projects refer to issues by bare numbers in trailers, as in "Fixed: 263981". After "Fixes:", a number with seven
# or more digits is taken for a commit hash.
ISSUE_TRAILER = IN_MESSAGES.add(
    r"(?im)^(?:(?:fixed|closes|resolves|bug): *(?:b/)?\d+(?:, *(?:b/)?\d+)*|fixes: *(?:b/\d+|\d{1,6})) *\r?$"
)

_OPENING_CLOSING_WORD = Pattern(f"^{CLOSING_WORD}")
_NUMBER = Pattern(r"\d+")
_ISSUE_URL = Pattern(r"^https?://[^/]+/(.+?)/(?:-/)?\w+/(\d+)$")
_TICKET = Pattern(r"(?i)(?:[\w.-]+(?:/[\w.-]+)+|AB)?#\d+|[a-z][a-z0-9_]+-\d+")
# Standards such as UTF-8 look like tickets. Where the prefix could also be a project's ticket key, as ES or CP could,
# only the standard's own numbers are matched.
_STANDARD = Pattern(
    r"(?i)^(([uw]tf|ucs|sha\d?|crc|aes|rsa|iso|iec|ieee|ecma|rfc|pep|cwe|ibm|latin|windows|koi8|euc|jis|http|tls"
    rf"|ssl|ipv|x86|fips|[al]?gpl|bsd|mpl|apache|gpt|utc|gmt|posix|gcc|mingw|covid|head|{DATABASES})-"
    r"|(es-(20[123]\d|262|419)|bcp-47|md-[245]|cp-(437|8[56]\d|9[345]\d|125\d)|gb-(2312|18030)|cc-0"
    r"|(base|amd|arm|ia)-(32|64))$)"
)


class Mention(NamedTuple):
    """Something that a message names, and whether it says that the commit closes it."""

    name: str
    closes: bool


class MentionFinder:
    """Finds the references of one form, such as `#12`."""

    def __init__(self, reference: str) -> None:
        self._reference = Pattern(reference)
        self._mention = Pattern(f"{CLOSING_WORD}?(?:{reference})")
        self._closed_list = Pattern(f"{CLOSING_WORD}(?:{reference})(?:(?:,? +(?:and +|& +)?|,)(?:{reference}))+")

    def each_in(self, text: str) -> list[Mention]:
        """Return each reference. It is closed if a closing word stands right before it."""
        return list(map(_parse_mention, self._mention.every(text)))

    def closed_together(self, text: str) -> list[Mention]:
        """Return the references of each list that follows a closing word, as in "closes #18, #19"."""
        return [Mention(name, True) for run in self._closed_list.every(text) for name in self._reference.every(run)]


# Matches the URL of an issue, "#12", "owner/project#12" or "PROJ-34". For the short forms the match includes adjacent
# characters, so that `is_ticket` can reject an HTML entity (`&#12`), a part of a URL or a version. The path of a URL
# may not contain a colon: otherwise each of many URLs in a row would be scanned to the end of the last.
_REFERENCE = IN_MESSAGES.add(
    r"https?://[^\s/]+/(?:[^\s:]*?/)?(?:issues/\d+|work_items/\d+|_workitems/edit/\d+|browse/[A-Z][A-Z0-9_]+-\d+)\b"
    r"|(?:[\w.-]+/[\w.-]+|&|AB|\w)?#\d+\b|\b[A-Z][A-Z0-9_]+-\d+(?:[-.]\d+)*\b"
)
_ISSUES = MentionFinder(_REFERENCE.source)


def issues_in(text: str) -> list[Mention]:
    """Return each issue that a text names, once.

    >>> issues_in("Closes #18, #19. See SHOP-7 on UTF-8.")
    [Mention(name='#18', closes=True), Mention(name='#19', closes=True), Mention(name='SHOP-7', closes=False)]
    """
    if not _REFERENCE.is_in(text) and not ISSUE_TRAILER.is_in(text):
        return []
    references = _ISSUES.each_in(text)
    if any(closes for _, closes in references):
        references += _ISSUES.closed_together(text)
    issues = [Mention(name, closes) for written, closes in references if is_ticket(name := _issue_name(written))]
    for line in ISSUE_TRAILER.every(text):
        issues += [Mention(f"#{number}", not line.lower().startswith("bug")) for number in _NUMBER.every(line)]
    return once_each(issues)


def once_each(mentions: Iterable[Mention]) -> list[Mention]:
    """Merge the mentions that have the same name. The result closes the issue if any of them does."""
    closed: dict[str, bool] = {}
    for name, closes in mentions:
        closed[name] = closes or closed.get(name, False)
    return list(map(Mention._make, closed.items()))


def is_ticket(name: str) -> bool:
    """Tell whether a name has the form of an issue or a ticket, and is not that of a standard or an advisory."""
    return _TICKET.is_all_of(name) and not is_standard(name)


def is_standard(name: str) -> bool:
    """Tell whether a name that looks like a ticket is that of a standard or an advisory, such as UTF-8."""
    return _STANDARD.is_in(name)


@lru_cache(maxsize=4096)
def _parse_mention(mention: str) -> Mention:
    closing_word = _OPENING_CLOSING_WORD.first(mention) or ""
    return Mention(mention.removeprefix(closing_word), bool(closing_word))


def _issue_name(reference: str) -> str:
    if "://" not in reference:
        return reference
    if "/browse/" in reference:
        return reference.rpartition("/")[2]
    if "/_workitems/" in reference:
        return "#" + reference.rpartition("/")[2]
    return "#".join(_ISSUE_URL.groups(reference) or [reference])
