"""Telling a sweep, which rewrites lines all over by a fixed recipe and leaves what they say as it was."""

from gitledger.topics.messages.subjects import after_prefixes
from gitledger.topics.messages.upkeep import is_a_linters_run
from gitledger.topics.patterns import Pattern, lower

_SWEEP = Pattern(
    r"\b(pyupgrade|2to3|lebab|codemod)\b|\b(add|more|complete)\w* (\w+ )?(type[- ](hint|annotation)|typing\b)"
    r"|\b(use|to) f-?strings\b"
)
_MENDING = Pattern(r"\b(fix|bug|revert|missing)")


def is_sweep(subject: str) -> bool:
    """Tell a sweep by its subject. The words of its lines change, so the lines themselves cannot tell."""
    words = lower(subject)
    if _SWEEP.is_in(words):
        return not _MENDING.is_in(words)
    return is_a_linters_run(after_prefixes(words))
