"""Walks of the commit graph that read no further back than the oldest commit that matters.

Each walk takes the commits highest rank first, so a commit comes after all its children. Git walks by date, which goes
wrong where a committer's clock was wrong. These walks do not.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

Graph = Iterable[tuple[str, Sequence[str]]]
"""Commit hashes, each with those of its parents, highest rank first."""

_RANKS_PER_SECOND = 1_000_000


class Node(NamedTuple):
    """A commit's place in the graph."""

    hash: str
    parents: tuple[str, ...]
    rank: int


@frozen
class HeadMove:
    """How a move of HEAD changes the landings, which say what commit brought each commit into HEAD's history."""

    unlanded: list[str]
    """The commits that left HEAD's first-parent line. The commits that they merged lose their landings too."""
    landings: list[tuple[str, str, str | None]]
    """A row (hash, landed_by, merged_by) of `derived.landings` for each commit that gets a new landing."""


def rank_after(commit_time: int, parent_ranks: Iterable[int]) -> int:
    """Return a commit's rank: its commit time in microseconds, raised if necessary to exceed the ranks of its parents.

    A rank depends only on the commit and its ancestors, so it is the same whichever update first sees the commit.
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
    # The new commit of each move gets one bit of a mask, which every commit passes on to its parents. So a single walk
    # finds out which of the new commits reach each old one.
    bits = {new: 1 << number for number, new in enumerate({new for _, new in moves})}
    reached_by = defaultdict(int, bits)
    awaited, masks_of_old_commits = {old for old, _ in moves}, {}
    for commit, parents in graph if moves else ():
        tips = reached_by.pop(commit, 0)
        for parent in parents:
            reached_by[parent] |= tips
        if commit in awaited:
            masks_of_old_commits[commit] = tips
            if len(masks_of_old_commits) == len(awaited):
                break
    return {(old, new) for old, new in moves if masks_of_old_commits.get(old, 0) & bits[new]}


def move_head(graph: Graph, old: str | None, new: str | None) -> HeadMove:
    """Return how the landings change when HEAD moves. Those up to where the two first-parent lines meet stay."""
    unlanded, fork_point = _find_fork_point(graph, old, new) if old else ([], None)
    if new is None:
        return HeadMove(unlanded, [])
    pending = dict(reachable_only_from(graph, [new], [fork_point] if fork_point else []))
    return HeadMove(unlanded, list(_find_landings(pending, new)))


def _find_fork_point(graph: Graph, old: str | None, new: str | None) -> tuple[list[str], str | None]:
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


def _find_landings(pending: dict[str, Sequence[str]], tip: str) -> Iterator[tuple[str, str, str | None]]:
    """Yield (hash, landed_by, merged_by) for each of the `pending` commits, which are given with their parents.

    The walk is depth first and follows first parents first, so a merge is credited only with the commits that no
    earlier commit had brought in.
    """
    stack: list[tuple[str, str, str | None]] = [(tip, tip, None)]
    while stack:
        commit, landed_by, merged_by = landing = stack.pop()
        if (parents := pending.pop(commit, None)) is None:
            continue
        yield landing
        stack += [(parent, landed_by, commit) for parent in reversed(parents[1:])]
        stack += [(parent, landed_by if merged_by else parent, merged_by) for parent in parents[:1]]
