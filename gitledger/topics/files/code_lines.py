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
_INSERTION = re.compile(rb"\n@@\ -\d+,0\ .*+(?:\n\+(?!" + _BEFORE_LOGIC + rb").*+)*+(\n\+)?", re.VERBOSE)


def mark_removed_logic(hunks: bytes) -> bytes:
    """Return a byte for each removed line, which is 1 if it is logic."""
    return bytes(map(bool, _REMOVED_LINE.findall(hunks)))


def mark_inserted_logic(hunks: bytes) -> bytes:
    """Return a byte for each hunk without context that removes nothing, which is 1 if it inserts logic."""
    return bytes(map(bool, _INSERTION.findall(hunks)))
