"""Updating a draft's history to the new refs, and finding which commits were added and removed."""

from collections.abc import Sequence

from attrs import evolve, frozen

from gitledger import catalog
from gitledger.git.sealed import SealedGit
from gitledger.records import RefEvent, Update
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.events.commits import CommitMoves, Standing, compare_standings, read_standing, walk_head
from gitledger.topics.history.arrivals import CommitGraph
from gitledger.topics.history.derived.history import find_ref_moves, follow_refs
from gitledger.topics.history.graph import Node
from gitledger.update.agenda import Agenda
from gitledger.update.deriving import FEW_COMMITS


@frozen
class Movement:
    """What an update did to the refs and the history."""

    refs: Sequence[RefEvent]
    commits: CommitMoves
    change: HistoryChange
    """What the derived tables must apply. If a later update rebuilds the history, every commit is arriving."""
    added_count: int
    """How many commits were added. After a first index from scratch, `commits` and `change` are empty."""

    @property
    def is_slight(self) -> bool:
        """Whether it only adds a few commits. If commits leave or a tag moves, whole tables are made anew."""
        moves_a_tag = any(each.full_name.startswith("refs/tags/") for each in self.refs)
        return not (self.change.departed or moves_a_tag) and len(self.change.arrived + self.change.moved) <= FEW_COMMITS

    def as_update(self) -> Update:
        return Update(self.added_count, len(self.commits.dropped), len(self.refs), ref_events=tuple(self.refs))


def move_history(
    agenda: Agenda, draft: Database, git: SealedGit, arrivals: list[Node], before: Standing | None
) -> Movement:
    """Update the history to the new refs. If it is being rebuilt, `before` has the commits that it had until now."""
    recorded, new_refs = agenda.recorded, agenda.wanted.refs
    start = {} if catalog.HISTORY in agenda.stale_derivations else recorded.refs
    if agenda.is_seeded:
        draft.run("store/position.clear_refs")
    graph = CommitGraph(draft, arrivals)
    moves = find_ref_moves(draft, graph, {} if agenda.is_first else recorded.refs, new_refs, agenda.wanted.ref_patterns)
    is_ordinary = not (agenda.is_first or agenda.remakes_history)
    on_head = walk_head(graph, start.get("HEAD"), new_refs.get("HEAD")) if is_ordinary else CommitMoves()
    change = follow_refs(draft, git, graph, start, new_refs)
    moves.save(draft)
    if before is not None:
        commits = compare_standings(before, read_standing(draft))
    elif agenda.is_seeded:
        commits = CommitMoves(added=list(read_standing(draft)))
    elif agenda.is_first:
        # A first index derives every table from scratch and announces no commit, so it need not keep the new hashes.
        return Movement(moves.events, CommitMoves(), HistoryChange([], [], [], [], []), len(arrivals))
    else:
        commits = evolve(on_head, added=change.arrived[::-1], dropped=change.departed)
    return Movement(moves.events, commits, change, len(commits.added))
