r"""Translates git's regular expressions (POSIX extended, with GNU's additions) into RE2's syntax.

The two differ more than they seem to. For git, `\d` is the letter d, `[\w]` is a backslash or a w, and `a+?` is `a*`.
Where RE2 has no equivalent, as for a back-reference, the translation only narrows down the lines, and git decides.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gitledger.topics.patterns import can_compile

_TOKEN = re.compile(r"\[\^?+\]?+(?:\[([:.=]).*?\1\]|[^]])*\]|\{[\d,]*\}|\\.|.", re.DOTALL)
_IN_BRACKETS = re.compile(r"(\[:\w+:\])|(.)-(.)|(.)", re.DOTALL)
_ESCAPED_INVALID_BYTE = r"\\x[89a-f][0-9a-f]"
_BEYOND_ASCII = r"[^\x00-\x7f]"
_CLASSES = {r"\w": r"\w", r"\W": r"\W", r"\s": "[[:space:]]", r"\S": "[^[:space:]]"}
_WORD_EDGES = {r"\b", r"\B", r"\<", r"\>"}
_ANCHORS = {"^": "^", "$": "$", r"\`": r"\A", r"\'": r"\z", r"\b": r"\b", r"\B": r"\B"}
_BACK_REFERENCES = {f"\\{digit}" for digit in range(1, 10)}


class LinePattern(NamedTuple):
    """A regular expression of git's as three RE2 patterns. As in git, a line is matched together with its newline."""

    wide: str
    """A prefilter. It matches wherever git's expression does and possibly more, also in a text of several lines."""
    exact: str
    """Matches exactly the lines that git's expression does, among those that `doubtful` does not match."""
    doubtful: str
    """Matches the lines that only git can decide. The empty pattern means every line."""


def translate(regex: str) -> LinePattern | None:
    r"""Translate a regular expression that git has accepted. Return None if RE2 cannot even narrow down the lines.

    >>> translate(r"\<v\d+?$").exact
    '(?m)(\\bv(?:(?:d)+)?$)'
    """
    if re.search(r"[\ud800-\udfff]|\[[.=].*[.=]\]", regex):  # A byte that is not UTF-8, or a collating element.
        return None
    tokens = _with_plain_edges([found[0] for found in _TOKEN.finditer(regex)])
    wide = _assemble(tokens, _widely)
    if not can_compile(wide):
        return None
    if any(token in _BACK_REFERENCES or token in (r"\<", r"\>") for token in tokens):
        return LinePattern(wide, wide, doubtful="")
    # Which characters beyond ASCII are letters or spaces is up to git's locale.
    asks_locale = any(token in _CLASSES or token in _WORD_EDGES or "[:" in token for token in tokens)
    doubtful = [_ESCAPED_INVALID_BYTE, r"\x00", *[_BEYOND_ASCII] * asks_locale]
    return LinePattern(wide, _assemble(tokens, _exactly), "|".join(doubtful))


def find_plain_escapes(regex: str) -> list[str]:
    r"""Return the escapes such as `\d` that are special in other dialects, but that git reads as plain letters."""
    tokens = (found[0] for found in _TOKEN.finditer(regex))
    known = {*_CLASSES, *_WORD_EDGES}
    return list(dict.fromkeys(each for each in tokens if re.fullmatch(r"\\[a-zA-Z]", each) and each not in known))


def _with_plain_edges(tokens: list[str]) -> list[str]:
    r"""Replace `\<` and `\>`, which RE2 lacks, with `\b` wherever an adjacent letter makes the two equivalent."""

    def is_letter(token: str) -> bool:
        return bool(re.fullmatch(r"\w", token, re.ASCII))

    def plain(before: str, token: str, after: str, then: str) -> str:
        starts_word = token == r"\<" and is_letter(after) and not then.startswith(("*", "?", "{", "+"))
        return r"\b" if starts_word or (token == r"\>" and is_letter(before)) else token

    return list(map(plain, ["", *tokens], tokens, [*tokens[1:], ""], [*tokens[2:], "", ""]))


def _assemble(tokens: Sequence[str], spell: Callable[[str], str]) -> str:
    """Build an RE2 pattern. Groups, alternatives and repetitions keep their structure, and `spell` writes the rest."""
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token == "(":
            groups.append([])
        elif token == ")" and len(groups) > 1:
            inside = "".join(groups.pop())
            groups[-1].append(f"(?:{inside})")
        elif token[0] in "*+?{" and groups[-1]:
            groups[-1][-1] = f"(?:{groups[-1][-1]}){token.replace('{,', '{0,')}"
        else:
            groups[-1].append(token if token == "|" else spell(token))
    # The outer group keeps DuckDB from rewriting the pattern as a LIKE, which it gets wrong for empty parts.
    return f"(?m)({''.join(groups[0])})"


def _exactly(token: str) -> str:
    if token.startswith("[^"):
        return rf"[^\n{_members(token[2:-1])}]"
    if token.startswith("["):
        return f"[{_members(token[1:-1])}]"
    return _ANCHORS.get(token) or _CLASSES.get(token) or (token if token == "." else _literal(token[-1]))


def _widely(token: str) -> str:
    if token in _BACK_REFERENCES:
        return "(?s:.*)"
    if token in _ANCHORS or token in _WORD_EDGES:
        return "^" if token == "^" else "(?:)"
    is_set = token[0] in ".[" or token in _CLASSES
    return f"(?:{_exactly(token)}|{_BEYOND_ASCII}|{_ESCAPED_INVALID_BYTE})" if is_set else _exactly(token)


def _members(text: str) -> str:
    return "".join(
        name or (f"{_literal(first)}-{_literal(last)}" if first else _literal(single))
        for name, first, last, single in _IN_BRACKETS.findall(text)
    )


def _literal(character: str) -> str:
    return character if character.isalnum() else rf"\x{{{ord(character):x}}}"
