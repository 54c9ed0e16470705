"""Updates the tables of reachable commits, landings and files at HEAD, and records how the refs moved.

The cost depends on how far the refs moved, and not on the size of the history.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gitledger.errors import GitError
from gitledger.git.lookups import compare_trees
from gitledger.git.repository import is_indexed
from gitledger.git.sealed import SealedGit
from gitledger.records import RefEvent
from gitledger.store.database import Database
from gitledger.store.position import save_refs
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.history.arrivals import CommitGraph, Refs
from gitledger.topics.history.graph import Graph, HeadMove, fast_forwards, move_head, reachable_only_from


def follow_refs(database: Database, git: SealedGit, graph: CommitGraph, old: Refs, new: Refs) -> HistoryChange:
    """Update the tables after the refs have moved from `old` to `new`, and return what changed."""
    old_head, new_head = old.get("HEAD"), new.get("HEAD")
    move = move_head(graph, old_head, new_head) if old_head != new_head else HeadMove([], [])
    departed = [commit for commit, _ in reachable_only_from(graph, old.values(), new.values())]

    database.append("derived.commits", ["hash", "parents", "rank"], graph.arrivals)
    if departed:
        database.run("history/derived/history.remove_commits", hashes=departed)
    unlanded = database.column("history/derived/history.unland", hashes=move.unlanded) if move.unlanded else []
    database.append("derived.landings", ["hash", "landed_by", "merged_by"], move.landings)

    files = _compare_heads(database, git, old_head, new_head) if old_head != new_head else []
    if stale := [path for path, old_blob, _ in files if old_blob]:
        database.run("history/derived/history.remove_head_files", paths=stale)
    database.append("derived.head_files", ["path", "blob"], [(path, blob) for path, _, blob in files if blob])

    return HistoryChange(
        arrived=[node.hash for node in graph.arrivals],
        departed=departed,
        moved=[*unlanded, *(commit for commit, _, _ in move.landings)],
        head_paths=[path for path, _, _ in files],
        added_or_deleted_paths=[path for path, old_blob, blob in files if not (old_blob and blob)],
    )


def _compare_heads(
    database: Database, git: SealedGit, old: str | None, new: str | None
) -> list[tuple[str, str | None, str | None]]:
    """Return each path that differs between the old and the new HEAD, with its old and its new blob."""
    if old and new:
        with suppress(GitError):  # If git has pruned the old commit, the stored list of its files is used instead.
            return [(entry.path, entry.old_blob, entry.blob) for entry in compare_trees(git, old, new)]
    before = dict[str, str](database.rows("history/derived/history.head_files"))
    after = _list_files(git, new) if new else {}
    return [
        (path, before.get(path), after.get(path))
        for path in sorted({*before, *after})
        if before.get(path) != after.get(path)
    ]


def _list_files(git: SealedGit, commit: str) -> dict[str, str | None]:
    try:
        return {entry.path: entry.blob for entry in compare_trees(git, None, commit)}
    except GitError:
        if git.find_missing([commit]):  # A treeless clone lacks even HEAD's tree.
            return {}
        raise


class RefMoves(NamedTuple):
    """How the refs moved, and the new positions to store."""

    events: tuple[RefEvent, ...]
    left_out: Mapping[str, str]
    """The refs that the settings now exclude, each with the commit at which it was last seen."""
    indexed: Mapping[str, str | None]
    """The new commit of each ref that moved or is included again. None if the ref was deleted."""

    def save(self, database: Database) -> None:
        save_refs(database, self.left_out, is_indexed=False)
        save_refs(database, self.indexed)


def find_ref_moves(
    database: Database, graph: Graph, old: Mapping[str, str], new: Mapping[str, str], patterns: Sequence[str]
) -> RefMoves:
    """Return which refs were created, advanced, rewritten or deleted.

    `patterns` is the setting that selects the refs to index. Excluding a ref or including it again is no movement: a
    ref that is included again is compared with the commit at which it was last seen.
    """
    left_out = {name: commit for name, commit in old.items() if name not in new and not is_indexed(name, patterns)}
    included_again = {
        name: commit for name, commit in database.rows("store/position.unindexed_refs") if is_indexed(name, patterns)
    }
    last_seen = {name: commit for name, commit in old.items() if name not in left_out} | included_again
    changed = sorted({name for name, _ in last_seen.items() ^ new.items()})
    moves = {name: (last_seen.get(name), new.get(name)) for name in changed}
    advances = fast_forwards(graph, [(before, after) for before, after in moves.values() if before and after])

    def kind(before: str | None, after: str | None) -> str:
        if before and after:
            return "advanced" if (before, after) in advances else "rewritten"
        return "created" if after else "deleted"

    events = tuple(RefEvent(name, kind(*move), *move) for name, move in moves.items())
    return RefMoves(events, left_out, {name: new.get(name) for name in (*included_again, *moves)})
