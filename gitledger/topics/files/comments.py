"""Telling that a patch leaves the code as it was, though it changes lines that do not look like comments.

Those are the lines of docstrings, and lines of code with a comment in them.
"""

import re

from gitledger.topics.files.languages import Language

_MAX_COMPARED_BYTES = 1 << 14
_QUOTED = rb""" "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' """
# Each pattern matches strings too, and keeps them in a group, so that a comment's mark in a string is passed over.
# Comments that instruct a compiler, such as `//go:embed` and `/*#__PURE__*/`, are code.
_SLASH_COMMENT = re.compile(
    rb"(" + _QUOTED + rb"| `[^`]*+`) | (?<![^\s;,{}])//(?!go:).* | (?<![^\s;,(){}])/\*(?![\#@!])(?s:.*?)\*/", re.VERBOSE
)
_HASH_COMMENT = re.compile(rb"(" + _QUOTED + rb") | (?<!\S)\#(?![!{]).*", re.VERBOSE)
# A docstring is a whole statement, and any other string of several lines is a value.
_PYTHON_COMMENT = re.compile(
    rb"""(?:\A|(?<=[^\s(\[{,=+%\\]))[ \t\r]*+\n\s*+[ru]?"{3}(?s:(?!"{3}).)*+(?:"{3}(?=[ \t\r]*(?:\n|\Z))|\Z)
    | ("{3}(?s:.*?)(?:"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z) |"""
    + _QUOTED
    + rb") | \#(?!!).*",
    re.VERBOSE,
)
_COMMENTS = {"slashes": _SLASH_COMMENT, "hash": _HASH_COMMENT, "python": _PYTHON_COMMENT}

# No line of Python reads like a sentence or like Sphinx's markup.
_PROSE_LINE = re.compile(
    rb"""^[^\#"'\n]*? (?: \w\ (?:the|this|that|will|be|are|of|to)\ \w+\ \w
                        | :(?:param|returns?|raises)[ :] | :\w+:` | \.\.\ \w+::)""",
    re.VERBOSE | re.MULTILINE,
)
_NOT_OLD, _NOT_NEW = re.compile(rb"\n[+\\].*"), re.compile(rb"\n[-\\].*")
_LINE_MARK = re.compile(rb"\n.")


def changes_only_comments(language: Language, hunks: bytes, first_code: int, added: bytes, removed: bytes) -> bool:
    """Tell whether each hunk has the same code before and after.

    `first_code` is where in the hunks the first changed line that looks like code starts.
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
    """Tell whether a line's code is on both sides, and has a comment on one. That settles most patches fast."""
    code = line.partition(b"//")[0].partition(b"/*")[0].partition(b" # ")[0].rstrip()
    if not code or code not in added or code not in removed:
        return False
    return any(side.partition(code)[2].lstrip(b" \t").startswith((b"//", b"/*", b"#")) for side in (added, removed))


def _keeps_code(hunk: bytes, comment: re.Pattern[bytes]) -> bool:
    """Tell whether a hunk's two sides are the same once their comments are removed."""
    lines = hunk[hunk.find(b"\n") :]
    old, new = (_LINE_MARK.sub(b"\n", other.sub(b"", lines)) for other in (_NOT_OLD, _NOT_NEW))
    is_at_top = hunk.startswith((b"-0,", b"-1,", b"-1 "))
    opening = _opening_above(old) if comment is _PYTHON_COMMENT and not is_at_top else b""
    return _code_lines(opening + old, comment) == _code_lines(opening + new, comment)


def _code_lines(text: bytes, comment: re.Pattern[bytes]) -> list[bytes]:
    code = comment.sub(lambda found: found[1] or b"", text)
    return [line.rstrip() for line in code.split(b"\n") if line.strip()]


def _opening_above(text: bytes) -> bytes:
    """Guess whether a hunk of Python starts within a docstring or another string, and return a line that opens one."""
    before, quote, after = text.partition(b'"""')
    ends_line = not after.partition(b"\n")[0].strip()
    if ends_line and b"'''" not in text and _PROSE_LINE.search(before):
        return b'\n"""'
    is_opening = not ends_line or before.rstrip().endswith((b":", b"(", b"="))
    return b'\ntext = """' if quote and not is_opening else b""
