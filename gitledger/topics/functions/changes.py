"""Which functions a change to a file touches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gitledger.topics.functions.outline import Function


class FunctionChange(NamedTuple):
    """What a commit did to a function. Functions with the same name in one file, such as overloads, count as one."""

    name: str
    change: Literal["added", "modified", "deleted"]
    additions: int
    deletions: int
    start_line: int | None = None
    """Like the next two fields, it describes the function after the commit, and is None if it was deleted.

    For overloads, it is the start of the first one, and the next two are sums.
    """
    line_count: int | None = None
    complexity: int | None = None


def compare_functions(
    old: Sequence[Function], new: Sequence[Function], hunks: Sequence[tuple[int, int, int]]
) -> Iterator[FunctionChange]:
    """Yield the functions that are added, deleted or modified.

    Each hunk is a triple: the number of old lines before it, of removed lines and of added lines.
    """
    old_owners, new_owners = _owners(old), _owners(new)
    additions, deletions, shift = Counter[str | None](), Counter[str | None](), 0
    for start, removed, added in hunks:
        deletions.update(old_owners[start : start + removed])
        additions.update(new_owners[start + shift : start + shift + added])
        shift += added - removed
    before, after = {function.name for function in old}, defaultdict[str, list[Function]](list)
    for function in new:
        after[function.name].append(function)
    yield from (FunctionChange(name, "deleted", 0, deletions[name]) for name in before.difference(after))
    for name, overloads in after.items():
        if name not in before or name in additions or name in deletions:
            size = (
                overloads[0].start_line,
                sum(each.line_count for each in overloads),
                sum(each.complexity for each in overloads),
            )
            yield FunctionChange(
                name, "modified" if name in before else "added", additions[name], deletions[name], *size
            )


def _owners(functions: Sequence[Function]) -> list[str | None]:
    """Return the name of the innermost function around each line. Inner functions come later, and so overwrite."""
    owners: list[str | None] = [None] * max((function.end_line for function in functions), default=0)
    for function in functions:
        owners[function.start_line - 1 : function.end_line] = [function.name] * function.line_count
    return owners
