"""Which commits came and went in an update, on all refs and on HEAD."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import Factory, frozen

from gitledger.records import Event
from gitledger.store.database import Database
from gitledger.topics.history.graph import Graph, reachable_only_from

Standing = dict[str, bool]
"""Every commit that some ref reaches, parents first, mapped to whether HEAD reaches it."""


@frozen
class CommitMoves:
    """The commits that an update added to or dropped from all refs, and those that landed on or left HEAD.

    `added` and `landed` list parents first. `dropped` and `left` list children first.
    """

    added: list[str] = Factory(list)
    dropped: list[str] = Factory(list)
    landed: list[str] = Factory(list)
    left: list[str] = Factory(list)


def walk_head(graph: Graph, old: str | None, new: str | None) -> CommitMoves:
    """Return the commits that land and leave when HEAD moves. The cost is proportional to their number."""
    olds, news = [old] if old else [], [new] if new else []
    landed = [commit for commit, _ in reachable_only_from(graph, news, olds)]
    return CommitMoves(landed=landed[::-1], left=[commit for commit, _ in reachable_only_from(graph, olds, news)])


def read_standing(database: Database) -> Standing:
    """Return the reachable commits as the ledger's tables have them now."""
    return dict(database.stream("events/observing.commits").rows)


def compare_standings(before: Standing, after: Standing) -> CommitMoves:
    """Return the moves by comparing two whole histories.

    This works even if the graph changed, when a walk would not.
    """
    return CommitMoves(
        added=[commit for commit in after if commit not in before],
        dropped=[commit for commit in reversed(before) if commit not in after],
        landed=[commit for commit, is_on_head in after.items() if is_on_head and not before.get(commit)],
        left=[commit for commit in reversed(before) if before[commit] and not after.get(commit)],
    )


def replay_commits(standing: Standing, events: Iterable[Event]) -> None:
    """Update the reachable commits in place, as the events say."""
    for event in events:
        if event.hash and event.kind == "commit_dropped":
            standing.pop(event.hash, None)
        elif event.hash and event.kind in ("commit_added", "commit_landed", "commit_left"):
            standing[event.hash] = event.kind == "commit_landed"


def reached_among(
    commits: Sequence[str], parents: Mapping[str, Sequence[str]], tips: Iterable[str | None]
) -> list[str]:
    """Return the given commits that the tips reach without passing any other commit. They must come children first."""
    graph = ((commit, parents.get(commit, ())) for commit in commits)
    return [commit for commit, _ in reachable_only_from(graph, filter(None, tips), ())]
