"""Where the commands run a workspace's jobs: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from gitledger.errors import MissingExtraError, WorkspaceError, install_command
from gitledger.machine import core_count

_CONNECT_SECONDS = 10
_Answer = TypeVar("_Answer")


class Processes(ThreadPoolExecutor):
    """A process pool in which a process that dies fails only its own job. No process outlives its parent.

    Each thread has a pool of one process, because the standard pool gives up all its jobs when one process dies.
    """

    def __init__(self, count: int | None = None) -> None:
        super().__init__(count or core_count())
        self._context = multiprocessing.get_context("spawn")  # A fork would copy the locks of DuckDB's threads.
        # Nothing is sent on this pipe. Each worker exits when our end of it closes.
        self._lifeline, self._our_end = self._context.Pipe(duplex=False)
        self._pools: dict[int, ProcessPoolExecutor] = {}

    def submit(self, job: Callable[..., _Answer], /, *arguments: Any, **options: Any) -> Future[_Answer]:
        return super().submit(self._run, job, *arguments, **options)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the processes at once. A job that is cut short resumes in the next run."""
        super().shutdown(wait=False, cancel_futures=True)
        self._our_end.close()
        super().shutdown()
        for pool in self._pools.values():
            pool.shutdown()

    def _run(self, job: Callable[..., _Answer], /, *arguments: Any, **options: Any) -> _Answer:
        if (thread := threading.get_ident()) not in self._pools:
            self._pools[thread] = ProcessPoolExecutor(1, self._context, _start_worker, (self._lifeline,))
            # The new process inherits this signal mask. Only the parent handles Ctrl-C, and then closes the lifeline.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pools[thread].submit(job, *arguments, **options).result()
        except BrokenProcessPool as error:
            self._pools.pop(thread).shutdown()
            raise WorkspaceError("the process that worked on it was killed", "Is memory short?") from error


def _start_worker(lifeline: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """Provide an executor that runs jobs on the workers of a Dask scheduler."""
    try:
        from distributed import Client  # It comes with the extra `cluster`.
    except ImportError as error:
        raise MissingExtraError(
            "--scheduler needs the extra `cluster`", f"Run `{install_command('cluster')}`."
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        hint = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        raise WorkspaceError(f"cannot reach a Dask scheduler at {address}: {error}", hint) from error
    with client:
        yield client.get_executor(pure=False)
