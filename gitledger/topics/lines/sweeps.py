"""Telling a sweep, which rewrites lines all over by a fixed recipe and leaves what they say as it was."""

from gitledger.topics.patterns import Pattern, lower

_SWEEP = Pattern(
    r"\b(pyupgrade|2to3|lebab|codemod)\b|\b(add|more|complete)\w* (\w+ )?(type[- ](hint|annotation)|typing\b)"
    r"|\b(use|to) f-?strings\b"
)
_MENDING = Pattern(r"\b(fix|bug|revert|missing)")


def is_sweep(subject: str) -> bool:
    """Tell a sweep by its subject. The words of its lines change, so the lines themselves cannot tell."""
    return _SWEEP.is_in(lower(subject)) and not _MENDING.is_in(lower(subject))
