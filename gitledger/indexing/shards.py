"""Reading commits on all cores: git diffs in processes of its own, and a thread reads each one's output."""

import os
import queue
import sys
from collections.abc import Generator, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import takewhile
from typing import Self

from gitledger.config import EntitiesConfig
from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_commits
from gitledger.git.sealed import SealedGit
from gitledger.indexing.entity_reader import EntityReader
from gitledger.store.facts import FactRows

# Each shard starts with an empty delta cache in git: shards of 1,000 cost a quarter more than those of 4,000.
_LARGEST_SHARD = 20_000
_SMALLEST_SHARD = 100
_BATCH_ROWS = 10_000
_QUEUED_BATCHES = 4


def split_into_shards(hashes: Sequence[str], jobs: int) -> Iterator[Sequence[str]]:
    """Cut contiguous shards that shrink towards the end, so that all cores finish together."""
    start, smallest = 0, max(_SMALLEST_SHARD, len(hashes) // (10 * jobs))
    while start < len(hashes):
        size = min(_LARGEST_SHARD, max(smallest, (len(hashes) - start) // (2 * jobs)))
        yield hashes[start : start + size]
        start += size


class ShardReaders:
    """Starts reading on entering the `with` block, and offers the rows in batches. Only a few are ever held."""

    def __init__(
        self, git: SealedGit, hashes: Sequence[str], merges: Set[str], config: EntitiesConfig, jobs: int | None
    ) -> None:
        jobs = jobs or _core_count()
        self._git = git
        self._shards = [_read_shard(git, shard, merges, config) for shard in split_into_shards(hashes, jobs)]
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
                yield message
            if message:
                raise message

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._is_abandoned = True
            self._git.stop()
        self._pool.shutdown(cancel_futures=True)

    def _deliver(self, shard: Generator[FactRows, None, None]) -> None:
        """A shard's last message is None, or the error that ended it."""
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


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _read_shard(
    git: SealedGit, shard: Sequence[str], merges: Set[str], config: EntitiesConfig
) -> Generator[FactRows, None, None]:
    ordinary = [commit for commit in shard if commit not in merges]
    with BlobReader(git) as blobs:
        entities = EntityReader(git, blobs, config)
        rows = FactRows()
        for commit in read_commits(git, ordinary, [commit for commit in shard if commit in merges]):
            rows.add(commit, *entities.read(commit))
            if rows.size >= _BATCH_ROWS:
                yield rows
                rows = FactRows()
        yield rows
