"""Compares code while ignoring its layout, which is whatever a formatter may change.

Layout includes white space, line wrapping, the style of quotes, trailing commas, and redundant parentheses and
semicolons. The code is split into tokens by regular expressions, and no language is parsed.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import Literal

from gitledger.topics.files.languages import language_of

_TRIPLE_QUOTE = rb"\"{3}|'{3}"
_WORD_OR_PUNCTUATION = rb"`[^`\n]*+`|\w+|[=!<>]=|=>|,\)|,(?!\s*[]}]|[ \t\r]*\n\s*\))|\n|(?!\\\r?\n)[^\s,]"
_DOUBLE_QUOTED = rb'(?<!\\)"(?:\\.|[^"\\\n])*+"'
_SINGLE_QUOTED = _DOUBLE_QUOTED.replace(b'"', b"'")
_TOKEN = re.compile(b"|".join([_DOUBLE_QUOTED, rb"'[^'\n]{0,80}'", _WORD_OR_PUNCTUATION]))
_TOKEN_IN_EITHER_QUOTES = re.compile(b"|".join([_TRIPLE_QUOTE, _DOUBLE_QUOTED, _SINGLE_QUOTED, _WORD_OR_PUNCTUATION]))
_SPACED_TOKEN = re.compile(rb"\S+|\n")
_STRING = re.compile(rb'"(?!""$).*"')
_QUOTE = ord('"')
_EXPANDED = re.compile(rb"[$@#\\]")

# Parentheses between a `_BEFORE_...` token and an `_AFTER_...` token enclose a whole value, as in `return (a + b)`.
# They only allow it to span several lines. Around a list with commas, fewer tokens before them make that certain.
_BEFORE_A_LIST = frozenset(b"= return import yield".split())
_BEFORE_A_VALUE = _BEFORE_A_LIST | frozenset(b"if elif while assert with del => ,".split())
_AFTER_A_VALUE = frozenset([b"\n", *b": , ; ) ] } { #".split()])
_OPENERS, _CLOSERS = frozenset(b"( [ {".split()), frozenset(b") ] } , ;".split())
_AT_THE_START = _OPENERS | _CLOSERS | {b'"""'}


def strip_layout(text: bytes) -> bytes:
    """Remove the spaces, quotes, brackets and separators that a formatter may add or drop. Line breaks are kept.

    This is a quick first test. Code that differs after stripping, line breaks aside, really differs. Code that is equal
    after stripping may still differ, as `(a + b) * c` and `a + b * c` do.

    >>> strip_layout(b"total = add(a, 'b');")
    b'total=addab'
    """
    return text.translate(None, b" \t\r,;'\"\\()[]{}")


def compare_layout(path: str, hunks: bytes) -> Literal["layout", "indentation"] | None:
    """Classify a patch that leaves the tokens as they were, and return None for any other. The hunks need context.

    The result is "indentation" if lines move to another level of nesting, which matters in languages such as Python,
    and otherwise "layout".
    """
    lines = hunks.split(b"\n")
    old, new = ([line[1:] for line in lines if line[:1] in (b" ", side) and line[1:].strip()] for side in (b"-", b"+"))
    before, after = ([token for token in split_tokens(path, side) if token != b"\n"] for side in (old, new))
    if before != after:
        return None
    is_rewrapped = [*map(strip_layout, old)] != [*map(strip_layout, new)]
    return "layout" if is_rewrapped or _nesting(old) == _nesting(new) else "indentation"


def differ_only_in_layout(path: str, old: Sequence[bytes], new: Sequence[bytes]) -> bool:
    """Tell whether two excerpts of code differ only in layout.

    An excerpt may start or end in the middle of a statement. So a bracket or separator at the start or end of a line
    may be missing from the other excerpt: rewrapping can have moved it to a line outside.
    """
    before, after = _mark_edges(split_tokens(path, old)), _mark_edges(split_tokens(path, new))
    while before or after:
        if before and after and before[-1][0] == after[-1][0]:
            del before[-1], after[-1]
        elif at_an_edge := next((side for side in (before, after) if side and side[-1][1]), None):
            at_an_edge.pop()
        else:
            return False
    return True


def split_tokens(path: str, lines: Sequence[bytes]) -> list[bytes]:
    """Split code into words, strings, punctuation and line breaks, with spacing and the style of quotes normalised."""
    text, language = b"\n".join([*lines, b""]), language_of(path)
    if language.tokens == "spaced":
        return _SPACED_TOKEN.findall(text.replace(b"\\\n", b" "))
    if language.tokens == "either quotes":
        tokens = [_requoted(token) for token in _TOKEN_IN_EITHER_QUOTES.findall(text)]
    elif language.tokens == "expanding quotes":
        tokens = [each if _EXPANDED.search(each) else _requoted(each) for each in _TOKEN_IN_EITHER_QUOTES.findall(text)]
    else:
        tokens = _TOKEN.findall(text)
    redundant = _redundant_parentheses(tokens) | (
        _redundant_semicolons(tokens) if language.has_optional_semicolons else set()
    )
    if redundant:
        tokens = [token for index, token in enumerate(tokens) if index not in redundant]
    return _join_strings(tokens)


def _requoted(token: bytes) -> bytes:
    """Rewrite a string literal with double quotes. Any other token is returned as it is."""
    if token[:1] not in b"'\"":
        return token
    if not token.strip(token[:1]):
        return b'"' * len(token)
    return b'"' + token[1:-1].replace(b"\\'", b"'").replace(b'\\"', b'"') + b'"'


def _join_strings(tokens: Iterable[bytes]) -> list[bytes]:
    """Concatenate adjacent string literals, as C and Python do."""
    joined: list[bytes] = []
    for token in tokens:
        if token[0] == _QUOTE and _STRING.fullmatch(token):
            last = len(joined) - 1 - (joined[-1:] == [b"\n"])
            if last >= 0 and _STRING.match(joined[last]):
                joined[last:] = [joined[last][:-1] + token[1:]]
                continue
        joined.append(token)
    return joined


def _mark_edges(tokens: list[bytes]) -> list[tuple[bytes, bool]]:
    """Drop the line breaks, and pair each token with whether it is punctuation at the start or end of its line."""
    marked = []
    for line in (list(run) for is_break, run in groupby(tokens, b"\n".__eq__) if not is_break):
        opening = len(list(takewhile(_AT_THE_START.__contains__, line)))
        closing = len(list(takewhile((_OPENERS if line[-1] in _OPENERS else _CLOSERS).__contains__, reversed(line))))
        marked += [(token, not opening <= index < len(line) - closing) for index, token in enumerate(line)]
    return marked


def _redundant_parentheses(tokens: list[bytes]) -> set[int]:
    """Return the indexes of the parentheses that do not change the meaning. The last token must be a line break."""
    redundant, opened, lists = set[int](), list[int](), set[int]()
    for index, token in enumerate(tokens):
        if token == b"(":
            opened.append(index)
        elif token == b"," and opened:
            lists.add(opened[-1])
        elif token == b",)" and opened:
            opened.pop()
        elif token == b")" and opened and _encloses_a_value(tokens, start := opened.pop(), index, start in lists):
            redundant |= {start, index}
    return redundant


def _encloses_a_value(tokens: list[bytes], start: int, end: int, is_list: bool) -> bool:
    before, first, after = tokens[start - 1], tokens[start + 1], tokens[end + 1]
    if after == b"=>":
        return end == start + 2  # The only parameter of an arrow function.
    may_open = _BEFORE_A_LIST if is_list else _BEFORE_A_VALUE
    return before in may_open and after in _AFTER_A_VALUE and first not in (b")", b"{")


def _redundant_semicolons(tokens: list[bytes]) -> set[int]:
    return {index for index, token in enumerate(tokens) if token == b";" and tokens[index + 1] in (b"\n", b"}")}


def _nesting(lines: list[bytes]) -> list[int]:
    """Return how many blocks enclose each line, whatever the width of an indent."""
    levels, enclosing = [], list[int]()
    for line in lines:
        width = len(line) - len(line.lstrip())
        enclosing = [*(outer for outer in enclosing if outer < width), width]
        levels.append(len(enclosing))
    return levels
