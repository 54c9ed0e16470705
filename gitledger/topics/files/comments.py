"""Detects patches that change only comments, where the changed lines do not start like comments.

Such lines are either inside a docstring, or have code followed by a comment.
"""

import re

from gitledger.topics.files.languages import Language

_MAX_COMPARED_BYTES = 1 << 14
# An escaped quote opens no string. Otherwise, in a string that is never closed, each would start a new search.
_QUOTED = rb""" "(?<!\\.)(?:\\.|[^"\\\n])*+" | '(?<!\\.)(?:\\.|[^'\\\n])*+' """
_BLOCK_OPENING = rb"(?<![^\s;,(){}])/\*(?![\#@!])"
# A block comment that is never closed is kept as code, to the end of the text. Otherwise each `/*` in it would start a
# new search.
_UNCLOSED_BLOCK = _BLOCK_OPENING + rb"(?!(?s:.*?)\*/)(?s:.*)"
# Each pattern also matches string literals and captures them in group 1, so that a `#` or `//` inside a string is not
# taken for a comment. Compiler directives such as `//go:embed` and `/*#__PURE__*/` count as code.
_SLASH_COMMENT = re.compile(
    rb"(%s | `[^`]*+` | %s) | (?<![^\s;,{}])//(?!go:).* | %s(?s:.*?)\*/" % (_QUOTED, _UNCLOSED_BLOCK, _BLOCK_OPENING),
    re.VERBOSE,
)
_HASH_COMMENT = re.compile(rb"(" + _QUOTED + rb") | (?<!\S)\#(?![!{]).*", re.VERBOSE)
# A triple-quoted string is a docstring if it is a statement of its own. Otherwise it is a value, and so is code.
_PYTHON_COMMENT = re.compile(
    rb"""(?:\A|(?<=[^\s(\[{,=+%\\]))[ \t\r]*+\n\s*+[ru]?"{3}(?s:(?!"{3}).)*+(?:"{3}(?=[ \t\r]*(?:\n|\Z))|\Z)
    | ("{3}(?s:.*?)(?:"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z) |"""
    + _QUOTED
    + rb") | \#(?!!).*",
    re.VERBOSE,
)
_COMMENTS = {"slashes": _SLASH_COMMENT, "hash": _HASH_COMMENT, "python": _PYTHON_COMMENT}

# Matches a line that reads like English or like Sphinx markup, and so must be inside a docstring.
_PROSE_LINE = re.compile(
    rb"""^[^\#"'\n]*? (?: \w\ (?:the|this|that|will|be|are|of|to)\ \w+\ \w
                        | :(?:param|returns?|raises)[ :] | :\w+:` | \.\.\ \w+::)""",
    re.VERBOSE | re.MULTILINE,
)
_NOT_OLD, _NOT_NEW = re.compile(rb"\n[+\\].*"), re.compile(rb"\n[-\\].*")
_DIFF_PREFIX = re.compile(rb"\n.")


def changes_only_comments(language: Language, hunks: bytes, first_code: int, added: bytes, removed: bytes) -> bool:
    """Tell whether every hunk has the same code before and after, once comments and docstrings are removed.

    `first_code` is the offset in `hunks` of the first changed line that looks like code. `added` and `removed` are the
    text of the changed lines.
    """
    if language.comments is None or len(hunks) > _MAX_COMPARED_BYTES:
        return False
    comment, line = _COMMENTS[language.comments], hunks[first_code:].partition(b"\n")[0]
    if comment is not _PYTHON_COMMENT and not _may_differ_in_comment(line, added, removed):
        return False
    return all(_keeps_code(hunk, comment) for hunk in hunks.split(b"\n@@ ")[1:])


def without_comments(language: Language, text: bytes) -> bytes:
    """Return a whole file without its comments and docstrings. Each line keeps its number."""
    if language.comments is None:
        return text
    return _COMMENTS[language.comments].sub(lambda found: found[1] or b"\n" * found[0].count(b"\n"), text)


def _may_differ_in_comment(line: bytes, added: bytes, removed: bytes) -> bool:
    """Tell whether a line's code is both added and removed, and is followed by a comment on at least one side.

    This quick test rules out most patches before the slower comparison.
    """
    code = line.partition(b"//")[0].partition(b"/*")[0].partition(b" # ")[0].rstrip()
    if not code or code not in added or code not in removed:
        return False
    return any(side.partition(code)[2].lstrip(b" \t").startswith((b"//", b"/*", b"#")) for side in (added, removed))


def _keeps_code(hunk: bytes, comment: re.Pattern[bytes]) -> bool:
    """Tell whether a hunk's two sides are the same once their comments are removed."""
    lines = hunk[hunk.find(b"\n") :]
    old, new = (_DIFF_PREFIX.sub(b"\n", other.sub(b"", lines)) for other in (_NOT_OLD, _NOT_NEW))
    is_at_top = hunk.startswith((b"-0,", b"-1,", b"-1 "))
    opening = _missing_opening_quote(old) if comment is _PYTHON_COMMENT and not is_at_top else b""
    return _code_lines(opening + old, comment) == _code_lines(opening + new, comment)


def _code_lines(text: bytes, comment: re.Pattern[bytes]) -> list[bytes]:
    code = comment.sub(lambda found: found[1] or b"", text)
    return [line.rstrip() for line in code.split(b"\n") if line.strip()]


def _missing_opening_quote(text: bytes) -> bytes:
    """Guess whether a hunk of Python starts inside a docstring or another triple-quoted string.

    Return a line to put before the hunk that opens such a string, or nothing if the hunk seems to start in code.
    """
    before, quote, after = text.partition(b'"""')
    ends_line = not after.partition(b"\n")[0].strip()
    if ends_line and b"'''" not in text and _PROSE_LINE.search(before):
        return b'\n"""'
    is_opening = not ends_line or before.rstrip().endswith((b":", b"(", b"="))
    return b'\ntext = """' if quote and not is_opening else b""
