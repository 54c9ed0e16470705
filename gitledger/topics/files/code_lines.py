"""Classifies the lines of a patch by how they start. There are three classes, each narrower than the last.

- Code is any line that is not blank or a comment.
- Logic is code other than an import.
- A statement is logic that means something on its own, which `}` and `else {` do not.

Each `_BEFORE_...` pattern matches at the start of a line of its class, and consumes only the indent.
"""

import re

# A line that starts with `*` may continue a block comment or a multiplication. In a comment, the star is one column to
# the right of a regular indent.
_BEFORE_CODE = rb"""(?!\t*(?:\ \ )*\ \*+(?:/|\s|\Z))[ \t]*+(?!
    \r?(?:\n|\Z) | //(?!go:) | /\*(?!.*\*/[ \t]*\S) | \*/ | --(?:\s|\Z) | ;;
    | \#+(?:\s|\Z)(?![ \t]*(?:define|undef|include|pragma|if|ifn?def|elif|else|endif)\b)
)"""
# Imports are left out because they only change as a consequence of the code that needs them.
_BEFORE_LOGIC = _BEFORE_CODE + rb"(?! (?:import|use|using)\ [\w{*\"'] | from\ \S+\ import\ | \#\ *include\b )"

CHANGED_CODE = re.compile(rb"\n[-+]" + _BEFORE_CODE, re.VERBOSE)
LOGIC = re.compile(rb"\n([-+ ])" + _BEFORE_LOGIC + rb"(.*)", re.VERBOSE)
"""Matches each line of logic in a patch. The groups are its prefix (`+`, `-` or a space) and its text."""
_REMOVED_LINE = re.compile(rb"\n-(?:" + _BEFORE_LOGIC + rb"(.))?", re.VERBOSE)
BARE_KEYWORDS = rb"else|end|return|break|continue|try|do|pass|fi|endif"
"""A line with only these words and punctuation could stand in any file."""
# The two lookaheads reject a line of only punctuation and bare keywords, and the last line of a block comment.
_BEFORE_A_STATEMENT = (
    _BEFORE_LOGIC + rb"(?!(?:[^\w\n\x80-\xff]|(?:" + BARE_KEYWORDS + rb")\b)*+(?:\n|\Z))"
    rb"(?![^\n/]*+(?<=\*)/)"
)
_ADDED_LINE = re.compile(rb"\n\+(?:" + _BEFORE_A_STATEMENT + rb"(.))?", re.VERBOSE)

is_statement = re.compile(_BEFORE_A_STATEMENT, re.VERBOSE).match


def mark_removed_logic(hunks: bytes) -> bytes:
    """Return a byte for each removed line, which is 1 if it is logic."""
    return bytes(map(bool, _REMOVED_LINE.findall(hunks)))


def mark_added_statements(hunks: bytes) -> bytes:
    """Return a byte for each added line, which is 1 if it is a statement."""
    return bytes(map(bool, _ADDED_LINE.findall(hunks)))
