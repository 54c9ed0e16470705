"""The daemon: the one process that keeps a ledger current. Its threads deliver events and run `git fetch`."""

import os
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from attrs import frozen

from gitledger.errors import GitledgerError
from gitledger.records import Progress, Update
from gitledger.update.delivery import Delivery
from gitledger.update.hints import Pace
from gitledger.update.mirroring import keep_fetching
from gitledger.update.upkeep import keep_current

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

_PACE_WITH_A_COMMAND = Pace(quiet_milliseconds=5)
PREPARE_ABOVE_BYTES = 16 << 20
"""Above this size, copying the ledger is slow enough that the next draft is made ahead, right after each update."""


@frozen
class Duties:
    """What the daemon does besides updating."""

    trunk: str | None = None
    command: str | None = None
    """A shell command to run for each event."""
    kinds: Collection[str] | None = None
    fetch_seconds: float | None = None


def watch(
    ledger: "Ledger", stop: Event, progress: Progress | None = None, duties: Duties | None = None
) -> Generator[Update | GitledgerError, None, None]:
    """Yield the first update, each later one that changes something, and each error unless it repeats the last."""
    duties, is_first = duties or Duties(), True
    with ExitStack() as lock, ExitStack() as threads:
        lock.enter_context(ledger.store.watcher_lock())
        delivery = Delivery(ledger.store, duties.command, duties.kinds) if duties.command else None
        jobs = [threads.enter_context(_in_the_background(delivery.run))] if delivery else []
        if duties.fetch_seconds:
            fetching = partial(keep_fetching, ledger.repository, duties.fetch_seconds)
            jobs.append(threads.enter_context(_in_the_background(fetching)))

        def update() -> Update:
            # Only the first update passes the trunk. The ledger remembers it, and `index --trunk` may change it while
            # we watch.
            trunk, bar = (duties.trunk, progress) if is_first else (None, None)
            return ledger.update(trunk=trunk, progress=bar, listener=delivery.hear if delivery else None)

        for outcome in keep_current(ledger, stop, update, _PACE_WITH_A_COMMAND if delivery else Pace()):
            for job in filter(Future.done, jobs):
                job.result()  # A job ends early only by an error, which must not pass in silence.
            if isinstance(outcome, GitledgerError):
                yield outcome
            elif outcome:
                if ledger.store.watcher() != str(os.getpid()):  # The ledger's folder was deleted, and the lock with it.
                    lock.close()
                    lock.enter_context(ledger.store.watcher_lock())
                if outcome.is_published or is_first:
                    yield outcome
                    _prepare_next_update(ledger)
                is_first = False


@contextmanager
def _in_the_background(job: Callable[[Event], None]) -> Iterator[Future[None]]:
    """Run a job in a thread. When the block ends, the job's `Event` is set to stop it, and the job is waited for."""
    stop = Event()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(job, stop)
        finally:
            stop.set()


def _prepare_next_update(ledger: "Ledger") -> None:
    with suppress(GitledgerError, OSError):  # The update will meet the same fault, and report it.
        if ledger.path.stat().st_size > PREPARE_ABOVE_BYTES:
            ledger.prepare_update()
