"""Finds the tests in a Rust file. No parser is needed: it is enough to match brackets outside strings and comments."""

import re
from collections.abc import Iterator
from itertools import chain

_TOKEN = re.compile(
    r"""//.* | /\*(?s:.*?)(?:\*/|\Z) | \b[bc]?r(?P<hashes>\#*)"(?s:.*?)(?:"(?P=hashes)|\Z)
    | "(?s:\\.|[^"\\])*+"? | '(?:\\.[^'\n]{0,8}|[^'\\\n])'
    | ^[ \t]*(?P<marker>
        (?=\#!?\[(?:cfg\((?:all\((?:[\w ="-]+,\s*)*)?test\b|(?:\w+::)*(?:rs|wasm_bindgen_)?test(?:_case)?\b))\#!?
        | mod\ tests?(?=\s*\{)
    )
    | (?P<keyword>\b(?:(?P<function>fn(?=\ \w))|impl|struct|enum|trait|type|const|static|let)\b)
    | (?P<opening>[{(\[]) | (?P<closing>[})\]]) | [;,]""",
    re.VERBOSE | re.MULTILINE,
)
_LEAD_IN = re.compile(r"\s*(?:#\[.*\]\s*|//(?!!).*\s*)?")


def split_lines(text: str) -> list[str]:
    """Split as git does, at line feeds alone, and keep them."""
    return re.findall(r".*\n|.+", text)


def mark_test_lines(source: str) -> list[bool]:
    """Tell for each line whether it belongs to a test. Attributes, comments and blank lines above a test count."""
    lines = split_lines(source)
    marks, position, number = [False] * len(lines), 0, 0
    for start, end in _test_items(source):
        first = number + source.count("\n", position, start)
        position, number = end, first + source.count("\n", start, end)
        while first and not marks[first - 1] and _LEAD_IN.fullmatch(lines[first - 1]):
            first -= 1
        marks[first : number + 1] = [True] * (number + 1 - first)
    return marks


def _test_items(source: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of the first and the last character of each item that is marked as a test."""
    tokens = _TOKEN.finditer(source)
    for token in tokens:
        if token["marker"] == "#!":
            yield token.start(), len(source) - 1
            return
        if token["marker"]:
            yield token.start(), _item_end(source, tokens)
        elif token["function"]:  # Skip its body. A marker in there is the function's own logic, or code it generates.
            _item_end(source, chain([token], tokens))


def _item_end(source: str, tokens: Iterator[re.Match[str]]) -> int:
    """Read to a block's end or a semicolon. A field or a variant, which has no keyword, ends at a comma."""
    depth, ends = 0, {"}", ";", ","}
    for token in tokens:
        depth += bool(token["opening"]) - bool(token["closing"])
        if depth < 0:  # The last field of a struct needs no comma.
            return len(source[: token.start()].rstrip()) - 1
        if token["keyword"]:
            ends.discard(",")
        elif depth == 0 and token[0] in ends:
            return token.start()
    return len(source) - 1
