"""Counts the lines of each blob, in nearly all cases without reading it.

A new blob has as many lines as the old one, plus the additions and minus the deletions of its patch. So git only has to
read the blobs that none of the update's patches produce. In a first index, those are the blobs that merges wrote and
those at the boundary of a shallow clone.
"""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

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
BlobAncestry = Mapping[str, tuple[str | None, int]]
"""For each blob, the earliest blob that it was edited from (None for no file), and the net lines gained since."""


@contextmanager
def keep_up(database: Database, change: HistoryChange | None, git: SealedGit, _config: Config) -> Iterator[None]:
    """Count the lines of the blobs that the new commits change.

    This is a context manager so that the caller can do other work while a thread has git read the last shard's blobs.
    """

    def trace_shard(shard: int) -> BlobAncestry:
        hashes = change and change.arrived
        return trace_old_blobs(database.stream(f"{_SQL}.edits", hashes=hashes, shard=shard, shard_count=shards).rows)

    def store(ancestry: BlobAncestry, counts: Mapping[str, int]) -> None:
        database.append("derived.line_counts", ["blob", "line_count"], add_up(ancestry, counts))

    if change and not change.arrived:
        yield
        return
    shards = (len(change.arrived) if change else database.value(f"{_SQL}.commit_count")) // _COMMITS_AT_ONCE + 1
    for shard in range(1, shards):
        ancestry = trace_shard(shard)
        store(ancestry, count_lines(git, blobs_to_read(ancestry)))
    # Keep the last shard pickled while the caller works. As objects it adds a tenth to a large index's peak memory.
    # The blobs to read are copied too, because Python cannot return the memory around strings that are still in use.
    ancestry = trace_shard(0)
    packed_ancestry, packed_blobs = pickle.dumps(ancestry), pickle.dumps(blobs_to_read(ancestry))
    del ancestry
    if shards > 1:
        database.drop_cache()
    with ThreadPoolExecutor(1) as thread:
        counts = thread.submit(count_lines, git, pickle.loads(packed_blobs))
        try:
            yield
        except BaseException:
            git.stop()
            raise
        store(pickle.loads(packed_ancestry), counts.result())


def trace_old_blobs(edits: Iterable[BlobEdit]) -> BlobAncestry:
    """Return the ancestry of each edit's old blob. The edits must be ordered parents first.

    Here a file is added with 10 lines and loses 3. A merge then writes the blob "m", which gains a line:

    >>> ancestry = trace_old_blobs([(None, "a", 10), ("a", "b", -3), ("b", "c", 5), ("m", "n", 1), ("n", None, -21)])
    >>> ancestry
    {'a': (None, 10), 'b': (None, 7), 'm': ('m', 0), 'n': ('m', 1)}
    >>> blobs_to_read(ancestry)
    ['m']
    >>> add_up(ancestry, {"m": 20})
    [('a', 10), ('b', 7), ('m', 20), ('n', 21)]
    """
    known: dict[str | None, tuple[str | None, int]] = {None: (None, 0)}
    ancestry = {}
    for old_blob, blob, growth in edits:
        start, gained = known.setdefault(old_blob, (old_blob, 0))
        known.setdefault(blob, (start, gained + growth))
        if old_blob:
            ancestry[old_blob] = known[old_blob]
    return ancestry


def blobs_to_read(ancestry: BlobAncestry) -> list[str]:
    """Return the blobs that no edit produces, and whose lines git must therefore count."""
    return [blob for blob, (start, _) in ancestry.items() if blob == start]


def add_up(ancestry: BlobAncestry, counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Return each blob with its line count. `counts` has the line counts that git gave for `blobs_to_read`."""
    at_start = dict[str | None, int]([(None, 0), *counts.items()])
    return [(blob, at_start[start] + gained) for blob, (start, gained) in ancestry.items() if start in at_start]
