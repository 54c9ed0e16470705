"""Counts the lines of each blob, nearly all without reading them.

A new blob has the lines of the old one, plus and minus those of its patch. So only a blob that none of an update's
patches leads to is read. In a first index, that is one which a merge wrote, or which a shallow clone starts with.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from gitledger.config import Config
from gitledger.git.blobs import count_lines
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

_SQL = "files/derived/line_counts"
# A longer history is taken in several shares of its paths, to keep memory flat.
_COMMITS_AT_ONCE = 100_000

BlobEdit = tuple[str | None, str | None, int]
"""A change to a text file: its old blob and its new one, each None if it is absent, and the lines that it gains."""


@contextmanager
def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> Iterator[None]:
    """Count the blobs of the commits that are new. Git reads those of the last share while the block goes on."""

    def count_a_share(share: int) -> Future[dict[str, int]]:
        rows = database.rows(f"{_SQL}.edits", hashes=change and change.arrived, share=share, shares=shares)
        return thread.submit(count_old_blobs, rows, partial(count_lines, git))

    def store(counts: Future[dict[str, int]]) -> None:
        database.append("derived.line_counts", ["blob", "line_count"], list(counts.result().items()))

    shares = (len(change.arrived) if change else database.value(f"{_SQL}.commit_count")) // _COMMITS_AT_ONCE + 1
    if change and not change.arrived:
        yield
        return
    with ThreadPoolExecutor(1) as thread:
        for share in range(1, shares):
            store(count_a_share(share))
        last = count_a_share(0)
        try:
            yield
        except BaseException:
            git.stop()
            raise
        store(last)


def count_old_blobs(edits: Sequence[BlobEdit], read: Callable[[list[str]], Mapping[str, int]]) -> dict[str, int]:
    """Count the blobs that some edits start from. They come parents first, and `read` counts what follows from none.

    >>> edits = [(None, "a1", 10), ("a1", "a2", -3), ("a2", None, -7), ("merged", "a3", 1), ("a3", "a4", 1)]
    >>> count_old_blobs(edits, lambda blobs: {"merged": 20})
    {'a1': 10, 'a2': 7, 'merged': 20, 'a3': 21}
    """
    reached, unreached = set[str | None](), list[str]()
    for old_blob, blob, _ in edits:
        if old_blob and old_blob not in reached:
            unreached.append(old_blob)
        reached.update((old_blob, blob))
    counts = dict[str | None, int]({None: 0})
    counts.update(read(unreached).items())
    for old_blob, blob, growth in edits:
        if old_blob in counts:
            counts.setdefault(blob, counts[old_blob] + growth)
    return {old_blob: counts[old_blob] for old_blob, _, _ in edits if old_blob and old_blob in counts}
