"""Telling the lines of a patch that hold code from comments, blank lines and imports, by how they start."""

import re

# The star of a block comment stands one column to the right of an indent, and that of a product does not.
_BEFORE_CODE = rb"""(?!\t*(?:\ \ )*\ \*+(?:/|\s|\Z))[ \t]*+(?!
    \r?(?:\n|\Z) | //(?!go:) | /\*(?!.*\*/[ \t]*\S) | \*/ | --(?:\s|\Z) | ;;
    | \#+(?:\s|\Z)(?![ \t]*(?:define|undef|include|pragma|if|ifn?def|elif|else|endif)\b)
)"""
# Logic is code other than an import, which only follows the code that needs it.
_BEFORE_LOGIC = _BEFORE_CODE + rb"(?! (?:import|use|using)\ [\w{*\"'] | from\ \S+\ import\ | \#\ *include\b )"

CHANGED_CODE = re.compile(rb"\n[-+]" + _BEFORE_CODE, re.VERBOSE)
LOGIC = re.compile(rb"\n([-+ ])" + _BEFORE_LOGIC + rb"(.*)", re.VERBOSE)
"""Finds each line of logic, after its mark in the patch."""
_REMOVED_LINE = re.compile(rb"\n-(?:" + _BEFORE_LOGIC + rb"(.))?", re.VERBOSE)
BARE_KEYWORDS = rb"else|end|return|break|continue|try|do|pass|fi|endif"
"""A line with only these words and punctuation could stand in any file."""
# A statement is logic that says something by itself, which `}`, `else {` and the end of a comment do not.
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
