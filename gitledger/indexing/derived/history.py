"""The derivation `history`: reachability, landings and HEAD's files, at a cost that follows the change."""

from contextlib import suppress

from gitledger.errors import GitError
from gitledger.git.lookups import compare_trees
from gitledger.git.sealed import SealedGit
from gitledger.indexing.arrivals import CommitGraph, Refs
from gitledger.indexing.derived import Change
from gitledger.indexing.graph import HeadMove, move_head, reachable_only_from
from gitledger.store.database import Database


def follow_refs(database: Database, git: SealedGit, graph: CommitGraph, old: Refs, new: Refs) -> Change:
    """Bring the tables from the old refs to the new."""
    old_head, new_head = old.get("HEAD"), new.get("HEAD")
    move = move_head(graph, old_head, new_head) if old_head != new_head else HeadMove([], [])
    departed = [commit for commit, _ in reachable_only_from(graph, old.values(), new.values())]

    database.append("derived.commits", ["hash", "parents", "rank"], graph.arrivals)
    if departed:
        database.run("derived/history.remove_commits", hashes=departed)
    unlanded = database.column("derived/history.unland", hashes=move.unlanded) if move.unlanded else []
    database.append("derived.landings", ["hash", "landed_by", "merged_by"], move.landings)

    files = _compare_heads(database, git, old_head, new_head) if old_head != new_head else []
    if stale := [path for path, old_blob, _ in files if old_blob]:
        database.run("derived/history.remove_head_files", paths=stale)
    database.append("derived.head_files", ["path", "blob"], [(path, blob) for path, _, blob in files if blob])

    return Change(
        arrived=[node.hash for node in graph.arrivals],
        departed=departed,
        moved=[*unlanded, *(commit for commit, _, _ in move.landings)],
        head_paths=[path for path, _, _ in files],
        added_or_deleted_paths=[path for path, old_blob, blob in files if not (old_blob and blob)],
    )


def _compare_heads(
    database: Database, git: SealedGit, old: str | None, new: str | None
) -> list[tuple[str, str | None, str | None]]:
    """Return each path whose content differs, with its old and its new blob."""
    if old and new:
        with suppress(GitError):  # Git may have pruned the old commit. The stored files then stand in for it.
            return [(entry.path, entry.old_blob, entry.blob) for entry in compare_trees(git, old, new)]
    before = dict[str, str](database.rows("derived/history.head_files"))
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
