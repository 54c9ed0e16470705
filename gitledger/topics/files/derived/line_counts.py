"""Counts the lines of each blob, in nearly all cases without reading it.

A new blob has as many lines as the old one, plus the additions and minus the deletions of its patch. So git only has to
read the blobs that none of the update's patches produce. In a first index, those are the blobs that merges wrote and
those at the boundary of a shallow clone.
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
# For a longer history the paths are split into shards, which are counted one at a time to limit memory.
_COMMITS_AT_ONCE = 100_000

BlobEdit = tuple[str | None, str | None, int]
"""A change to a text file: its old blob (None if added), its new blob (None if deleted), and the net lines gained."""


@contextmanager
def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> Iterator[None]:
    """Count the lines of the blobs that the new commits change.

    This is a context manager so that the caller can do other work while a thread has git read the last shard's blobs.
    """

    def count_shard(shard: int) -> Future[dict[str, int]]:
        rows = database.rows(f"{_SQL}.edits", hashes=change and change.arrived, shard=shard, shard_count=shard_count)
        return thread.submit(count_old_blobs, rows, partial(count_lines, git))

    def store(counts: Future[dict[str, int]]) -> None:
        database.append("derived.line_counts", ["blob", "line_count"], list(counts.result().items()))

    shard_count = (len(change.arrived) if change else database.value(f"{_SQL}.commit_count")) // _COMMITS_AT_ONCE + 1
    if change and not change.arrived:
        yield
        return
    with ThreadPoolExecutor(1) as thread:
        for shard in range(1, shard_count):
            store(count_shard(shard))
        last = count_shard(0)
        try:
            yield
        except BaseException:
            git.stop()
            raise
        store(last)


def count_old_blobs(edits: Sequence[BlobEdit], read: Callable[[list[str]], Mapping[str, int]]) -> dict[str, int]:
    """Return the line count of each edit's old blob.

    The edits must be ordered parents first. `read` is asked to count the blobs that no earlier edit produces.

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
