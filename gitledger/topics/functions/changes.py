"""Giving each changed line to the innermost named function around it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gitledger.topics.functions.outline import Function


class FunctionChange(NamedTuple):
    """What a commit did to the functions of one name in one file."""

    name: str
    change: Literal["added", "modified", "deleted"]
    additions: int
    deletions: int


def compare_functions(
    old: Sequence[Function], new: Sequence[Function], hunks: Sequence[tuple[int, int, int]]
) -> Iterator[FunctionChange]:
    """Yield the functions that come, go or have changed lines. A hunk is (old lines before it, removed, added)."""
    old_owners, new_owners = _owners(old), _owners(new)
    additions, deletions, shift = Counter[str | None](), Counter[str | None](), 0
    for start, removed, added in hunks:
        deletions.update(old_owners[start : start + removed])
        additions.update(new_owners[start + shift : start + shift + added])
        shift += added - removed
    before, after = {function.name for function in old}, {function.name for function in new}
    for name in before | after:
        if name not in before:
            yield FunctionChange(name, "added", additions[name], 0)
        elif name not in after:
            yield FunctionChange(name, "deleted", 0, deletions[name])
        elif name in additions or name in deletions:
            yield FunctionChange(name, "modified", additions[name], deletions[name])


def _owners(functions: Sequence[Function]) -> list[str | None]:
    """Return the name of the function that each line belongs to. Inner ones come later, and so overwrite."""
    owners: list[str | None] = [None] * max((function.end_line for function in functions), default=0)
    for name, start_line, end_line in functions:
        owners[start_line - 1 : end_line] = [name] * (end_line - start_line + 1)
    return owners
