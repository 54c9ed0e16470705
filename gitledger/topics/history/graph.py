"""Walks of the commit graph that stop as soon as the change is understood.

Each takes the commits by falling rank, so a commit comes after all its children, and reads no further
than the oldest commit that matters. Unlike git's walks by date, they are exact under any clock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

Graph = Iterable[tuple[str, Sequence[str]]]

_RANKS_PER_SECOND = 1_000_000


class Node(NamedTuple):
    """A commit's place in the graph."""

    hash: str
    parents: tuple[str, ...]
    rank: int


@frozen
class HeadMove:
    """What a move of HEAD does to the landings."""

    unlanded: list[str]
    """The commits that left HEAD's first-parent line. What they brought in goes with them."""
    landings: list[tuple[str, str, str | None]]
    """Each newly landed commit, the line's commit that brought it in, and the nearest merge that did."""


def rank_after(commit_time: int, parent_ranks: Iterable[int]) -> int:
    """Return the commit time, raised above the parents' where a clock was wrong.

    It depends on a commit's ancestors alone, so the order is the same however the commits arrived.
    """
    return max(commit_time * _RANKS_PER_SECOND, max(parent_ranks, default=0) + 1)


def reachable_only_from(
    graph: Graph, tips: Iterable[str], others: Iterable[str]
) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield the commits that `tips` reach and `others` do not."""
    excluded = set(others)
    wanted = set(tips) - excluded
    for commit, parents in graph if wanted else ():
        if commit in excluded:
            excluded.remove(commit)
            excluded.update(parents)
            wanted.difference_update(parents)
        elif commit in wanted:
            wanted.remove(commit)
            wanted.update(parent for parent in parents if parent not in excluded)
            yield commit, parents
        if not wanted:
            return


def fast_forwards(graph: Graph, moves: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """Return the moves (old, new) in which the old commit is an ancestor of the new one."""
    # Each new commit has a bit, which is passed down to its ancestors. So one walk answers for all the moves.
    bits = {new: 1 << number for number, new in enumerate({new for _, new in moves})}
    reached_by = defaultdict(int, bits)
    awaited, verdicts = {old for old, _ in moves}, {}
    for commit, parents in graph if moves else ():
        tips = reached_by.pop(commit, 0)
        for parent in parents:
            reached_by[parent] |= tips
        if commit in awaited:
            verdicts[commit] = tips
            if len(verdicts) == len(awaited):
                break
    return {(old, new) for old, new in moves if verdicts.get(old, 0) & bits[new]}


def move_head(graph: Graph, old: str | None, new: str | None) -> HeadMove:
    """Work out the landings above the commit where the two first-parent lines meet."""
    unlanded, junction = _leave_line(graph, old, new) if old else ([], None)
    if new is None:
        return HeadMove(unlanded, [])
    unsettled = dict(reachable_only_from(graph, [new], [junction] if junction else []))
    return HeadMove(unlanded, list(_land(unsettled, new)))


def _leave_line(graph: Graph, old: str | None, new: str | None) -> tuple[list[str], str | None]:
    """Return the commits of the old first-parent line that the new one lacks, and the commit where the two meet."""
    left = []
    for commit, parents in graph:
        if old == new or old is None:
            break
        if commit == old:
            left.append(commit)
            old = parents[0] if parents else None
        elif commit == new:
            new = parents[0] if parents else None
    return left, old


def _land(unsettled: dict[str, Sequence[str]], tip: str) -> Iterator[tuple[str, str, str | None]]:
    """Yield the landing of each unsettled commit, as in `HeadMove.landings`.

    The walk is depth first and takes first parents first, so a merge gets only what no earlier commit brought in.
    """
    stack: list[tuple[str, str, str | None]] = [(tip, tip, None)]
    while stack:
        commit, landed_by, merged_by = landing = stack.pop()
        if (parents := unsettled.pop(commit, None)) is None:
            continue
        yield landing
        stack += [(parent, landed_by, commit) for parent in reversed(parents[1:])]
        stack += [(parent, landed_by if merged_by else parent, merged_by) for parent in parents[:1]]
