"""Which functions a change to a file touches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gitledger.topics.functions.outline import Function


class FunctionChange(NamedTuple):
    """What a commit did to the functions of one name in one file."""

    name: str
    change: Literal["added", "modified", "deleted"]
    additions: int
    deletions: int
    start_line: int | None = None
    """This and the next two are of what the commit leaves: where the first of them starts, and their sums."""
    line_count: int | None = None
    complexity: int | None = None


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
    before, after = {function.name for function in old}, defaultdict[str, list[Function]](list)
    for function in new:
        after[function.name].append(function)
    yield from (FunctionChange(name, "deleted", 0, deletions[name]) for name in before.difference(after))
    for name, own in after.items():
        if name not in before or name in additions or name in deletions:
            size = own[0].start_line, sum(each.line_count for each in own), sum(each.complexity for each in own)
            yield FunctionChange(
                name, "modified" if name in before else "added", additions[name], deletions[name], *size
            )


def _owners(functions: Sequence[Function]) -> list[str | None]:
    """Return the name of the function that each line belongs to. Inner ones come later, and so overwrite."""
    owners: list[str | None] = [None] * max((function.end_line for function in functions), default=0)
    for function in functions:
        owners[function.start_line - 1 : function.end_line] = [function.name] * function.line_count
    return owners
