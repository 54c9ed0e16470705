"""Reading commits on all cores. A large update reads its shards in processes, and a small one in threads."""

import queue
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from threading import Event, Thread

from gitledger.config import Config
from gitledger.git.sealed import SealedGit
from gitledger.rows import FactRows
from gitledger.update.pending import Pending
from gitledger.update.shard import Shard, read_shard, read_shard_in_worker
from gitledger.update.worker import Workers

# Each shard starts with an empty delta cache in git: shards of 1,000 cost a quarter more than those of 4,000.
_LARGEST_SHARD = 20_000
_EFFICIENT_SHARD = 4000
_SMALLEST_SHARD = 100
_QUEUED_BATCHES = 4
COMMITS_WORTH_A_PROCESS = 500
"""One worker process starts for each so many commits. Starting it takes as long as reading a fifth of them."""

_Reader = Callable[[Shard], Generator[FactRows, None, None]]


def split_into_shards(pending: Pending, jobs: int) -> Iterator[Shard]:
    """Cut contiguous shards that shrink towards the end, so that all cores finish together."""
    left = pending.commit_count
    for layers, nodes in pending.groups.items():
        start, smallest = 0, max(_SMALLEST_SHARD, min(_EFFICIENT_SHARD, len(nodes) // (2 * jobs) + 1))
        while start < len(nodes):
            own = nodes[start : start + min(_LARGEST_SHARD, max(smallest, (len(nodes) - start) // (2 * jobs)))]
            ordinary = [node.hash for node in own if len(node.parents) < 2]
            yield Shard(layers, ordinary, [node.hash for node in own if len(node.parents) > 1], left, jobs)
            start, left = start + len(own), left - len(own)


@contextmanager
def reading_shards(git: SealedGit, config: Config, pending: Pending, workers: Workers) -> Iterator[Iterator[FactRows]]:
    """Start reading, and provide an iterator over the batches of rows. Only a few batches are in memory at a time."""
    # A commit counts three times if a deep layer reads it, which costs several times as much.
    weight = sum(
        len(nodes) * (1 + 2 * any(each.is_deep for each in layers)) for layers, nodes in pending.groups.items()
    )
    processes = workers.take(weight // COMMITS_WORTH_A_PROCESS)
    shards = deque(split_into_shards(pending, len(processes) or workers.jobs))
    in_threads: list[_Reader] = [partial(read_shard, git, config)] * min(workers.jobs, len(shards))
    in_processes: list[_Reader] = [
        partial(each.ask, read_shard_in_worker, git.folder, git.seal, config) for each in processes
    ]
    threads = _ReaderThreads(shards)
    try:
        threads.start(in_processes or in_threads)
        yield threads.batches()
    except BaseException:
        threads.is_abandoned.set()
        git.stop()
        for process in processes:
            process.kill()
        raise
    finally:
        threads.join()


class _ReaderThreads:
    """Runs each reader in a thread that takes shards until none is left, and collects their batches in one queue."""

    def __init__(self, shards: deque[Shard]) -> None:
        self.is_abandoned = Event()
        self._shards = shards
        self._threads: list[Thread] = []
        self._messages = queue.Queue[FactRows | BaseException | None](_QUEUED_BATCHES)

    def start(self, readers: list[_Reader]) -> None:
        for reader in readers:
            (thread := Thread(target=self._read_shards, args=[reader])).start()
            self._threads.append(thread)

    def batches(self) -> Iterator[FactRows]:
        for _ in self._threads:
            while isinstance(message := self._messages.get(), FactRows):
                yield message
            if message:
                raise message

    def join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _read_shards(self, read: _Reader) -> None:
        """Send batches, and then None or the error that ended them."""
        try:
            while shard := self._next_shard():
                with closing(read(shard)) as batches:
                    for rows in batches:
                        if not self._send(rows):
                            return
        except BaseException as error:
            self._send(error)
        else:
            self._send(None)

    def _next_shard(self) -> Shard | None:
        with suppress(IndexError):
            return self._shards.popleft()
        return None

    def _send(self, message: FactRows | BaseException | None) -> bool:
        while not self.is_abandoned.is_set():
            with suppress(queue.Full):
                self._messages.put(message, timeout=0.05)
                return True
        return False
