"""The derivation `history`: reachability, landings and HEAD's files, at a cost that follows the change."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from gitledger.errors import GitError, VanishedCommitError
from gitledger.git.lookups import compare_trees, list_commits
from gitledger.git.records import ListedCommit
from gitledger.git.sealed import SealedGit
from gitledger.indexing.derived import Change
from gitledger.indexing.graph import HeadMove, Node, move_head, rank_after, reachable_only_from
from gitledger.result import Row
from gitledger.store.database import Database

Refs = Mapping[str, str]

_ABOVE_ALL_RANKS = 2**63 - 1
_FIRST_PAGE = 256
_LARGEST_PAGE = 32_768


class CommitGraph:
    """The stored commits and the arriving ones, by falling rank. It fetches only as far as it is read."""

    def __init__(self, database: Database, arrivals: list[Node]) -> None:
        self.arrivals = arrivals
        self._database = database
        self._first_page: list[Row] | None = None

    def __iter__(self) -> Iterator[tuple[str, Sequence[str]]]:
        for commit, parents, _ in heapq.merge(self.arrivals, self._stored(), key=_order, reverse=True):
            yield commit, parents

    def _stored(self) -> Iterator[Row]:
        size = _FIRST_PAGE
        page = self._first_page = self._first_page or self._page_below(_ABOVE_ALL_RANKS, "", size)
        while page:
            yield from page
            last, _, rank = page[-1]
            size = min(size * 8, _LARGEST_PAGE)
            page = self._page_below(rank, last, size)

    def _page_below(self, rank: int, commit: str, size: int) -> list[Row]:
        return self._database.rows("derived/history.page", rank=rank, hash=commit, size=size)


def list_arrivals(database: Database, git: SealedGit, old: Refs, new: Refs) -> list[Node]:
    """Return the commits that the new refs reach and the old ones did not, by falling rank."""
    tips = set(new.values()) - set(old.values())
    # Any known commits will do to stop git's walk. Tags are many, and seldom stop it sooner than branches.
    known = {commit for name, commit in old.items() if not name.startswith("refs/tags/")}
    listed: Iterable[ListedCommit] = list_commits(git, tips, known)
    ranks: dict[str, int] = {}
    if old and tips:  # Else nothing is stored, and the listing of a whole history need not be held.
        listed = list(listed)
        mentioned = tips.union(*((commit, *parents) for commit, parents, _ in listed))
        ranks.update(database.rows("derived/history.ranks", hashes=list(mentioned)))
    arrivals = []
    for commit, parents, commit_time in listed:
        if commit not in ranks:
            ranks[commit] = rank_after(commit_time, [ranks[parent] for parent in parents])
            arrivals.append(Node(commit, parents, ranks[commit]))
    if vanished := [tip for tip in tips if tip not in ranks]:
        raise vanished_error(min(vanished))
    return sorted(arrivals, key=_order, reverse=True)


def vanished_error(commit: str) -> VanishedCommitError:
    """Return the error for a ref's commit that git has pruned since the refs were listed."""
    return VanishedCommitError(f"the commit {commit} vanished while it was being read", "Run the command again.")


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


def _order(row: Row) -> tuple[int, str]:
    return row[2], row[0]
