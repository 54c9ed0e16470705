"""Finds the commits that have become reachable since the last update, and adds them to the stored commit graph."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

from gitledger.errors import VanishedCommitError
from gitledger.git.lookups import list_commits
from gitledger.git.records import ListedCommit
from gitledger.git.sealed import SealedGit
from gitledger.records import Row
from gitledger.store.database import Database
from gitledger.topics.history.graph import Node, rank_after

Refs = Mapping[str, str]
"""The commit hash that each ref points to, by the ref's full name."""

_RANK_AND_HASH = itemgetter(2, 0)
_ABOVE_ALL_RANKS = 2**63 - 1
_FIRST_PAGE = 256
_LARGEST_PAGE = 32_768


class CommitGraph:
    """Iterates over the stored commits and the newly reachable ones (`arrivals`), highest rank first.

    Stored commits are fetched in growing pages, so a walk that stops early reads few of them.
    """

    def __init__(self, database: Database, arrivals: list[Node]) -> None:
        self.arrivals = arrivals
        self._database = database
        self._first_page: list[Row] | None = None

    def __iter__(self) -> Iterator[tuple[str, Sequence[str]]]:
        for commit, parents, _ in heapq.merge(self.arrivals, self._stored(), key=_RANK_AND_HASH, reverse=True):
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
        return self._database.rows("history/derived/history.page", rank=rank, hash=commit, size=size)


def list_arrivals(database: Database, git: SealedGit, old: Refs, new: Refs) -> list[Node]:
    """Return the commits that the new refs reach and the old refs did not, highest rank first."""
    tips = set(new.values()) - set(old.values())
    # Git's walk can stop at any commit that is already stored. Tags are left out because there are many of them, and
    # they seldom stop it sooner than the branches do.
    known = {commit for name, commit in old.items() if not name.startswith("refs/tags/")}
    listed: Iterable[ListedCommit] = list_commits(git, tips, known)
    ranks: dict[str, int] = {}
    # A first index has no stored ranks to look up, so it streams the listing instead of holding it in memory.
    if old and tips:
        listed = list(listed)
        mentioned = tips.union(*((commit, *parents) for commit, parents, _ in listed))
        ranks.update(database.rows("history/derived/history.ranks", hashes=list(mentioned)))
    arrivals = []
    for commit, parents, commit_time in listed:
        if commit not in ranks:
            ranks[commit] = rank_after(commit_time, [ranks[parent] for parent in parents])
            arrivals.append(Node(commit, parents, ranks[commit]))
    if vanished := [tip for tip in tips if tip not in ranks]:
        raise vanished_error(min(vanished))
    return sorted(arrivals, key=_RANK_AND_HASH, reverse=True)


def vanished_error(commit: str) -> VanishedCommitError:
    """Return the error for a ref's commit that git has pruned since the refs were listed."""
    return VanishedCommitError(f"the commit {commit} vanished while it was being read", "Run the command again.")
