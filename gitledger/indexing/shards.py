"""Reading commits on all cores: git diffs in processes of its own, and a thread reads each one's output."""

import os
import queue
import sys
from collections.abc import Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from gitledger.config import EntitiesConfig
from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_commits
from gitledger.git.sealed import SealedGit
from gitledger.indexing.entity_reader import EntityReader
from gitledger.store.facts import FactRows

# Each shard starts with an empty delta cache in git, so small ones cost more in all.
_LARGEST_SHARD = 4000
_SMALLEST_SHARD = 100
_BATCH_ROWS = 10_000
_QUEUED_BATCHES = 4


def split_into_shards(hashes: Sequence[str], jobs: int) -> Iterator[Sequence[str]]:
    """Cut contiguous shards that shrink towards the end, so that all cores finish together."""
    start = 0
    while start < len(hashes):
        size = min(_LARGEST_SHARD, max(_SMALLEST_SHARD, (len(hashes) - start) // (2 * jobs)))
        yield hashes[start : start + size]
        start += size


@contextmanager
def read_in_parallel(
    git: SealedGit, hashes: Sequence[str], merges: Set[str], config: EntitiesConfig, jobs: int | None
) -> Iterator[Iterator[FactRows]]:
    """Start reading at once, and offer the rows in batches. Only a few batches are ever held."""
    jobs = jobs or _core_count()
    shards = list(split_into_shards(hashes, jobs))
    # A shard's last message is None, or the error that ended it.
    messages = queue.Queue[FactRows | BaseException | None](_QUEUED_BATCHES)
    unfinished = len(shards)

    def work(shard: Sequence[str]) -> None:
        try:
            for rows in _read_shard(git, shard, merges, config):
                messages.put(rows)
        except BaseException as error:
            messages.put(error)
        else:
            messages.put(None)

    def batches() -> Iterator[FactRows]:
        nonlocal unfinished
        while unfinished:
            message = messages.get()
            if isinstance(message, BaseException):
                raise message
            if message is None:
                unfinished -= 1
            else:
                yield message

    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(work, shard) for shard in shards]
        try:
            yield batches()
        finally:
            if unfinished:
                git.stop()
                pool.shutdown(wait=False, cancel_futures=True)
            while unfinished and not all(future.done() for future in futures):
                with suppress(queue.Empty):  # Make room for workers that wait to deliver.
                    messages.get(timeout=0.01)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _read_shard(
    git: SealedGit, shard: Sequence[str], merges: Set[str], config: EntitiesConfig
) -> Iterator[FactRows]:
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
