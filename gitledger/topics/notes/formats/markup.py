"""Reduces an entry in Markdown or reStructuredText to plain text. Only code spans keep their backticks."""

import re
from itertools import dropwhile, takewhile

from gitledger.topics.files.changelog_entries import BULLET

_LONGEST_TEXT = 2000
_ROLE = re.compile(r"(?::((?:[\w-]+:)?[\w-]+):|\{((?:[\w-]+:)?[\w-]+)\})`([^`]*)`")
_ROLES_OF_PROSE = ("ref", "doc", "term", "abbr", "dfn")
_PREFIXES_OF_ROLES = {"issue": "#", "pr": "#", "pull": "#", "gh": "#", "user": "@", "pep": "PEP ", "rfc": "RFC "}
# The last group is a code span, which stays as it is.
_LINK = re.compile(
    r"`([^`<]+?)(?: <[^<>]*>)?`__?(?!\w)|(?<!\w)\[((?:[^][]|\[\])+)\](?:\([^()\s]*\)|\[[^][]*\])|\[([#@][\w-]+)\]"
    r"|(`[^`]*`)"
)
_NAME_IN_CODE = re.compile(r"\S*[._(]\S+")
_CODE = re.compile(r"(`[^`]*`)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?|_)(?=[^\s*_])([^*_]+)(?<=\S)\1(?![\w*])")
_CHANGE = r"(?:[\w./-]*[#!]\d+|`?(?=\d*[a-f])[0-9a-f]{7,40}\b`?|`\d{7}`|(?:gh|pr)[- ]\d+)"
_NAME = rf"(?:{_CHANGE}|@[\w-]+|https?://[^\s)]+)"
_FILLER = r"(?:\b(?:and|by|closes|fixes|in|issues?|prs?|see|thanks(?: to)?|contributed|patch|reported)\b|[,;:& ])"
# The group is a code span, which stays as it is.
_REFERENCES = re.compile(rf"(?i) ?[(\[]{_FILLER}*+{_NAME}(?:{_NAME}|{_FILLER})*+[)\]]| \[\d+\]$|(`[^`]*`)")
_OPENING_REFERENCES = re.compile(rf"(?i)^(?:(?:{_CHANGE})++[:,]? |thanks @[^!]*! )++(?:- )?")
_CLOSING_CREDITS = re.compile(
    rf"(?i)(?: (?:--|[-–—]),? by |,? (?:closes|fixes) (?=#)| by (?=@)| thanks,? (?:to )?(?=@)|(?<=\.) (?={_NAME}))"
    rf"(?:{_NAME}|{_FILLER}|[.)])++$"
)
_END_OF_A_SENTENCE = re.compile(
    r"(?<=[^.\s]{2}[.!?])(?<! vs\.)(?<!incl\.)(?<!resp\.) (?=[A-Z`])(?=[^`]*+(?:`[^`]*+`[^`]*+)*+$)"
)


def headline_of(text: str) -> str:
    """Return the first sentence, without links and credits, which the notes add themselves.

    >>> headline_of("Fixed :class:`~shop.Cart` losing\\n``None`` -- by :user:`ada`.\\n\\nIt took a week.")
    'Fixed `Cart` losing `None`'
    >>> headline_of("- **Gift cards** now [expire](https://example.com). They last a year. ([#8](../pull/8), [@ada])")
    'Gift cards now expire.'
    """
    first, *rest = list(dropwhile(lambda line: not line.strip(), text[:_LONGEST_TEXT].splitlines())) or [""]
    if bullet := BULLET.match(first):
        first = first[bullet.end() :]
    wrapped = takewhile(lambda line: line.strip() and not BULLET.match(line), rest)
    words = _ROLE.sub(_role_as_text, " ".join(" ".join([first, *wrapped]).split()))
    words = _LINK.sub(lambda link: link[link.lastindex or 0], re.sub(r"``(.+?)``", r"`\1`", words))
    words = "".join(part if _CODE.match(part) else _EMPHASIS.sub(r"\2", part) for part in _CODE.split(words))
    words = _OPENING_REFERENCES.sub("", _REFERENCES.sub(r"\1", words))
    return _CLOSING_CREDITS.sub("", _END_OF_A_SENTENCE.split(words, 1)[0]).strip(" :,")


def _role_as_text(role: re.Match[str]) -> str:
    """Return what Sphinx would print for a role such as :func:`total`, or {func}`total` in Markdown."""
    name, target = (role[1] or role[2]).split(":")[-1], re.sub(r" ?<[^<>]*>$", "", role[3]).lstrip("!")
    if name in _PREFIXES_OF_ROLES and target == role[3]:
        return _PREFIXES_OF_ROLES[name] + target.lstrip("#").partition("#")[0]
    if (name in _ROLES_OF_PROSE and not _NAME_IN_CODE.fullmatch(target)) or name in _PREFIXES_OF_ROLES:
        return target
    return f"`{target.rpartition('.')[2].lstrip('~') if target.startswith('~') else target}`"
