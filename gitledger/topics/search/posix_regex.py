r"""Turning git's regular expressions, which are POSIX's extended ones with GNU's additions, into those of RE2.

The two differ more than they seem to. For git, `\d` is the letter d, `[\w]` is a backslash or a w, and `a+?` is `a*`.
What RE2 cannot say, such as a back-reference, it narrows down, and leaves the rest to git.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gitledger.topics.patterns import can_compile

_TOKEN = re.compile(r"\[\^?+\]?+(?:\[([:.=]).*?\1\]|[^]])*\]|\{[\d,]*\}|\\.|.", re.DOTALL)
_IN_BRACKETS = re.compile(r"(\[:\w+:\])|(.)-(.)|(.)", re.DOTALL)
_STRAY_BYTE = r"\\x[89a-f][0-9a-f]"
_BEYOND_ASCII = r"[^\x00-\x7f]"
_CLASSES = {r"\w": r"\w", r"\W": r"\W", r"\s": "[[:space:]]", r"\S": "[^[:space:]]"}
_WORD_EDGES = {r"\b", r"\B", r"\<", r"\>"}
_ANCHORS = {"^": "^", "$": "$", r"\`": r"\A", r"\'": r"\z", r"\b": r"\b", r"\B": r"\B"}
_BACK_REFERENCES = {f"\\{digit}" for digit in range(1, 10)}


class LinePattern(NamedTuple):
    """Three patterns for RE2. As in git, a line is matched with its newline."""

    wide: str
    """It matches wherever git's does, also when several lines stand together."""
    exact: str
    """It matches the same lines as git's, those aside that are doubtful."""
    doubtful: str
    """It matches the lines about which only git can tell."""


def translate(regex: str) -> LinePattern | None:
    r"""Translate a regular expression that git has accepted. None means that RE2 is of no help.

    >>> translate(r"\<v\d+?$").exact
    '(?m)(\\bv(?:(?:d)+)?$)'
    """
    if re.search(r"[\ud800-\udfff]|\[[.=].*[.=]\]", regex):  # A stray byte, or a name from the locale.
        return None
    tokens = _with_plain_edges([found[0] for found in _TOKEN.finditer(regex)])
    wide = _assemble(tokens, _widely)
    if not can_compile(wide):
        return None
    if any(token in _BACK_REFERENCES or token in (r"\<", r"\>") for token in tokens):
        return LinePattern(wide, wide, doubtful="")
    # Which characters beyond ASCII are letters or spaces is up to git's locale.
    asks_locale = any(token in _CLASSES or token in _WORD_EDGES or "[:" in token for token in tokens)
    doubtful = [_STRAY_BYTE, r"\x00", *[_BEYOND_ASCII] * asks_locale]
    return LinePattern(wide, _assemble(tokens, _exactly), "|".join(doubtful))


def find_plain_escapes(regex: str) -> list[str]:
    r"""Return the escaped letters that mean something elsewhere, such as `\d`, and that git takes for those letters."""
    tokens = (found[0] for found in _TOKEN.finditer(regex))
    known = {*_CLASSES, *_WORD_EDGES}
    return list(dict.fromkeys(each for each in tokens if re.fullmatch(r"\\[a-zA-Z]", each) and each not in known))


def _with_plain_edges(tokens: list[str]) -> list[str]:
    r"""Put `\b` for the start or the end of a word wherever a letter beside it makes that the same."""

    def is_letter(token: str) -> bool:
        return bool(re.fullmatch(r"\w", token, re.ASCII))

    def plain(before: str, token: str, after: str, then: str) -> str:
        starts_word = token == r"\<" and is_letter(after) and not then.startswith(("*", "?", "{", "+"))
        return r"\b" if starts_word or (token == r"\>" and is_letter(before)) else token

    return list(map(plain, ["", *tokens], tokens, [*tokens[1:], ""], [*tokens[2:], "", ""]))


def _assemble(tokens: Sequence[str], spell: Callable[[str], str]) -> str:
    """Keep the groups, choices and repetitions, and let `spell` write all else."""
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
    return f"(?:{_exactly(token)}|{_BEYOND_ASCII}|{_STRAY_BYTE})" if is_set else _exactly(token)


def _members(text: str) -> str:
    return "".join(
        name or (f"{_literal(first)}-{_literal(last)}" if first else _literal(single))
        for name, first, last, single in _IN_BRACKETS.findall(text)
    )


def _literal(character: str) -> str:
    return character if character.isalnum() else rf"\x{{{ord(character):x}}}"
