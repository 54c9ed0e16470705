"""Recording how the refs moved. This is the history that git does not keep."""

from collections.abc import Mapping, Sequence

from gitledger.git.repository import is_indexed
from gitledger.indexing.graph import Graph, fast_forwards
from gitledger.records import RefEvent
from gitledger.store.database import Database
from gitledger.store.position import save_refs


def record_ref_moves(
    database: Database, graph: Graph, old: Mapping[str, str], new: Mapping[str, str], patterns: Sequence[str]
) -> tuple[RefEvent, ...]:
    """Store where the refs are now, and return their movements.

    A ref does not move when the settings leave it out or take it in again. It is compared with where it was last seen.
    """
    left_out = {name: commit for name, commit in old.items() if name not in new and not is_indexed(name, patterns)}
    taken_in = {name: commit for name, commit in database.rows("position.unindexed_refs") if is_indexed(name, patterns)}
    last_seen = {name: commit for name, commit in old.items() if name not in left_out} | taken_in
    changed = sorted({name for name, _ in last_seen.items() ^ new.items()})
    moves = {name: (last_seen.get(name), new.get(name)) for name in changed}
    save_refs(database, left_out, is_indexed=False)
    save_refs(database, {name: new.get(name) for name in (*taken_in, *moves)})

    advances = fast_forwards(graph, [(before, after) for before, after in moves.values() if before and after])

    def kind(before: str | None, after: str | None) -> str:
        if before and after:
            return "advanced" if (before, after) in advances else "rewritten"
        return "created" if after else "deleted"

    return tuple(RefEvent(name, kind(*move), *move) for name, move in moves.items())
