"""Recognising a *sweep*: a commit that rewrites many lines mechanically, as pyupgrade does, and keeps their meaning."""

from gitledger.topics.messages.subjects import after_prefixes
from gitledger.topics.messages.upkeep import is_linter_cleanup
from gitledger.topics.patterns import Pattern, lower

_SWEEP = Pattern(
    r"\b(pyupgrade|2to3|lebab|codemod)\b|\b(add|more|complete)\w* (\w+ )?(type[- ](hint|annotation)|typing\b)"
    r"|\b(use|to) f-?strings\b"
)
_FIX_WORD = Pattern(r"\b(fix|bug|revert|missing)")


def is_sweep(subject: str) -> bool:
    """Tell from its subject whether a commit is a sweep. The diff cannot show it, because the tokens do change."""
    words = lower(subject)
    if _SWEEP.is_in(words):
        return not _FIX_WORD.is_in(words)
    return is_linter_cleanup(after_prefixes(words))
