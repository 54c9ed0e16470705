"""Cheap facts about what a patch changes, for the rules in `sql/` to judge. No language is parsed."""

import re
from hashlib import blake2b
from itertools import pairwise
from typing import Literal

from gitledger.git.records import Content

# Larger patches are mostly data or translations, and would take most of the time.
MAX_BYTES = 1 << 17

_ADDED = re.compile(rb"\n\+(.*)")
_REMOVED = re.compile(rb"\n-(.*)")
_LAYOUT_BYTES = b" \t\r\n,"  # Formatters add and remove trailing commas.
_TOKEN = re.compile(rb""""(?:\\.|[^"\\\n])*+"|'[^'\n]{0,80}'|\w+|,(?!\s*[])}])|[^\s,]""")
_CODE_LINE = re.compile(
    rb"""\n[-+][ \t]*+(?!
        \r?(?:\n|\Z) | // | /\*(?!.*\*/[ \t]*\S) | \*+(?:/|\s|\Z) | --(?:\s|\Z) | ;;
        | \#+(?:\s|\Z)(?![ \t]*(?:define|undef|include|pragma|if|ifn?def|elif|else|endif)\b)
    )""",
    re.VERBOSE,
)
_TEST_DECLARATION = re.compile(
    rb"""\n[ \t]*+(?:
        \#\[(?:\w+::)*(?:rs|wasm_bindgen_)?test(?:_case)?\b | @(?:Parameterized)?Test\b
        | \[(?:Test|Fact|Theory)\w*\] | (?:async\ )?def\ test | func\ [Tt]est | (?:it|test)[( ]["'`]
        | TEST(?:_F|_P|_CASE)?\( | test_expect_\w | unittest\ \{ | (?:public\ )?(?:void|function)\ test
    )""",
    re.VERBOSE,
)
_PUBLIC_DECLARATION = re.compile(
    rb"""\n[ \t]*+(?:
        pub\ (?:\w+\ )?(?:fn|struct|enum|trait|mod|type)\b | export\ | public\ (?!void\ test)
        | func\ (?:\([^)\n]*\)\ )?(?!Test)[A-Z] | (?:async\ )?def\ (?!test)[a-z] | class\ [A-Z]
        | impl\b.*\ for\ \w
    )""",
    re.VERBOSE,
)
# Git names the enclosing module in a hunk's header, so a hunk among inline tests starts with a match.
_INLINE_TESTS = re.compile(rb"\bmod tests?\b ?\{|#\[cfg\((?:all\()?test\b|#\[(?:\w+::)*test\b")


def describe_content(hunks: bytes) -> Content | None:
    """Describe a file's hunks, which start with a newline."""
    if len(hunks) > MAX_BYTES:
        return None
    added = b"\n".join([b"", *_ADDED.findall(hunks)])
    removed = b"\n".join([b"", *_REMOVED.findall(hunks)])
    new_ink, old_ink = added.translate(None, _LAYOUT_BYTES), removed.translate(None, _LAYOUT_BYTES)
    layout = _compare_layout(hunks) if new_ink == old_ink else None
    return Content(
        layout or ("code" if _CODE_LINE.search(hunks) else "comments"),
        _adds(_TEST_DECLARATION, added, removed),
        _count_inline_test_lines(hunks),
        _adds(_PUBLIC_DECLARATION, added, removed),
        int.from_bytes(blake2b(old_ink + b"\0" + new_ink, digest_size=8).digest(), signed=True),
    )


def _adds(declaration: re.Pattern[bytes], added: bytes, removed: bytes) -> bool:
    count = len(declaration.findall(added))
    return count > 0 and count > len(declaration.findall(removed))


def _compare_layout(hunks: bytes) -> Literal["layout", "indentation"] | None:
    """Tell a new layout from moved lines and edited strings, which keep the same characters too."""
    lines = hunks.split(b"\n")
    old, new = (
        [line[1:] for line in lines if line[:1] in (b" ", side) and line[1:].strip()] for side in (b"-", b"+")
    )
    if _TOKEN.findall(b"\n".join(old)) != _TOKEN.findall(b"\n".join(new)):
        return None
    return "indentation" if len(old) == len(new) and _nesting(old) != _nesting(new) else "layout"


def _nesting(lines: list[bytes]) -> list[int]:
    """For each line, whether it is indented more or less than the one before."""
    depths = [len(line) - len(line.lstrip()) for line in lines]
    return [(after > before) - (after < before) for before, after in pairwise(depths)]


def _count_inline_test_lines(hunks: bytes) -> int:
    if b"mod test" not in hunks and b"test]" not in hunks and b"(test" not in hunks:
        return 0
    count = 0
    for hunk in hunks.split(b"\n@@ "):
        if marker := _INLINE_TESTS.search(hunk):
            start = max(hunk.rfind(b"\n", 0, marker.start()), 0)
            count += hunk.count(b"\n+", start) + hunk.count(b"\n-", start)
    return count
