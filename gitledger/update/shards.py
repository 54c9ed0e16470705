"""Reading commits on all cores: git diffs in processes of its own, and a thread reads each one's output."""

import queue
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import takewhile
from typing import Self

from gitledger.catalog import Layer
from gitledger.config import Config
from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_commits
from gitledger.git.records import Detail
from gitledger.git.sealed import SealedGit
from gitledger.machine import core_count
from gitledger.store.facts import FactRows
from gitledger.topics.extraction import Readers, load_extractors
from gitledger.topics.files.content import describe_content
from gitledger.topics.history.graph import Node
from gitledger.update.pending import Pending

# Each shard starts with an empty delta cache in git: shards of 1,000 cost a quarter more than those of 4,000.
_LARGEST_SHARD = 20_000
_EFFICIENT_SHARD = 4000
_SMALLEST_SHARD = 100
_BATCH_ROWS = 12_000
_BATCHES_IN_THE_REST = 8
_QUEUED_BATCHES = 4


def split_into_shards(nodes: Sequence[Node], jobs: int) -> Iterator[Sequence[Node]]:
    """Cut contiguous shards that shrink towards the end, so that all cores finish together."""
    start, smallest = 0, max(_SMALLEST_SHARD, min(_EFFICIENT_SHARD, len(nodes) // (2 * jobs) + 1))
    while start < len(nodes):
        size = min(_LARGEST_SHARD, max(smallest, (len(nodes) - start) // (2 * jobs)))
        yield nodes[start : start + size]
        start += size


class ShardReaders:
    """Starts reading on entering the `with` block, and offers the rows in batches. Only a few are ever held."""

    def __init__(self, git: SealedGit, config: Config, pending: Pending, jobs: int | None) -> None:
        jobs = jobs or core_count()
        self._git = git
        self._commits_left = pending.commit_count
        self._shards = [
            _read_shard(git, config, layers, shard, self._is_full)
            for layers, nodes in pending.groups.items()
            for shard in split_into_shards(nodes, jobs)
        ]
        self._pool = ThreadPoolExecutor(jobs)
        self._messages = queue.Queue[FactRows | BaseException | None](_QUEUED_BATCHES)
        self._is_abandoned = False

    def __enter__(self) -> Self:
        for shard in self._shards:
            self._pool.submit(self._deliver, shard)
        return self

    def __iter__(self) -> Iterator[FactRows]:
        for _ in self._shards:
            while isinstance(message := self._messages.get(), FactRows):
                self._commits_left -= len(message.hashes)
                yield message
            if message:
                raise message

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._is_abandoned = True
            self._git.stop()
        self._pool.shutdown(cancel_futures=True)

    def _is_full(self, batch: FactRows) -> bool:
        """Tell whether to hand a batch over to be saved.

        Each save has a fixed cost, which favours large batches, and a kill loses the batches under way, which favours
        small ones. So a batch holds a fixed share of the commits that are left.
        """
        most_commits = max(_SMALLEST_SHARD, self._commits_left // _BATCHES_IN_THE_REST)
        return batch.size >= _BATCH_ROWS or len(batch.hashes) >= most_commits

    def _deliver(self, shard: Generator[FactRows, None, None]) -> None:
        """Send a shard's batches, and then None or the error that ended it."""
        try:
            with closing(shard):
                for rows in takewhile(lambda _: not self._is_abandoned, shard):
                    self._send(rows)
        except BaseException as error:
            self._send(error)
        else:
            self._send(None)

    def _send(self, message: FactRows | BaseException | None) -> None:
        while not self._is_abandoned:
            with suppress(queue.Full):
                return self._messages.put(message, timeout=0.05)
        return None


def _read_shard(
    git: SealedGit, config: Config, layers: Sequence[Layer], shard: Sequence[Node], is_full: Callable[[FactRows], bool]
) -> Generator[FactRows, None, None]:
    """Read each commit once, as closely as the most demanding of the layers needs."""
    ordinary = [node.hash for node in shard if len(node.parents) < 2]
    merges = [node.hash for node in shard if len(node.parents) > 1]
    with BlobReader(git) as blobs:
        extractors, batch_extractors = load_extractors(layers, Readers(git, blobs, config))
        describe = describe_content if any(layer.detail == Detail.PATCHES for layer in layers) else None
        commits = read_commits(git, ordinary, merges, max(layer.detail for layer in layers), describe)
        rows, held, held_files = FactRows(layers), [], 0
        for count, commit in enumerate(commits, 1):
            for extract in extractors:
                extract(commit, rows)
            rows.hashes.append(commit.header.hash)
            if batch_extractors:
                held.append(commit)
                held_files += len(commit.changes or ())
            if is_full(rows) or held_files >= _BATCH_ROWS or count == len(shard):
                for extract_batch in batch_extractors:
                    extract_batch(held, rows)
                yield rows
                rows, held, held_files = FactRows(layers), [], 0
