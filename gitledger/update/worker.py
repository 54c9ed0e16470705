"""Processes that do an update's work in Python on all cores, and the handles by which their parent uses them.

Each worker is a fresh interpreter. `multiprocessing` would either fork, which copies the locks of DuckDB's threads, or
spawn, which runs the user's main script again. Answers travel on a pipe of their own instead of standard output,
because any module that the interpreter loads may print.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import IO, Any, NamedTuple, TypeVar, cast

from gitledger.errors import GitError
from gitledger.git.process import GitKilledError
from gitledger.machine import core_count
from gitledger.rows import Rows

_Answer = TypeVar("_Answer")
_QUEUED_TASKS_PER_WORKER = 2
_PROGRAM = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"


class _End(NamedTuple):
    """Follows the last answer to a request."""

    error: Exception | None


class Worker:
    """One worker process. In its own process group, it gets no Ctrl-C, and can be killed together with its git."""

    def __init__(self) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        reading_end, writing_end = os.pipe()
        self._answers = os.fdopen(reading_end, "rb")
        with os.fdopen(writing_end, "wb"):
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(writing_end), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._stderr,
                pass_fds=[writing_end],
                process_group=0,
            )

    def ask(self, function: Callable[..., Iterable[_Answer]], *arguments: object) -> Generator[_Answer, None, None]:
        """Call a generator function in the process. Yield its values as they come, and raise what it raises."""
        with self._reporting_death():
            _send(cast(IO[bytes], self._process.stdin), (function, arguments))
        return self._receive()

    def kill(self) -> None:
        """End the process and all that it has started, whatever they are doing."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Kill the process, and close its pipes and files."""
        self.kill()
        with suppress(BrokenPipeError), self._stderr, self._answers, self._process:
            pass

    def _receive(self) -> Generator[Any, None, None]:
        with self._reporting_death():
            while not isinstance(answer := pickle.load(self._answers), _End):
                yield answer
        if answer.error:
            raise answer.error

    @contextmanager
    def _reporting_death(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise self._death_error() from None

    def _death_error(self) -> GitError:
        self.kill()
        self._stderr.seek(0)
        if last_line := self._stderr.read().decode(errors="replace").strip().rpartition("\n")[2]:
            return GitKilledError(f"a process that read commits failed: {last_line}", "`index --jobs 1` needs none.")
        return GitKilledError("a process that read commits was killed", "Is memory short?")


class Workers:
    """The processes of one update. They start when there is work for them, and end on `close`."""

    def __init__(self, jobs: int | None = None, *, may_start_processes: bool = True) -> None:
        self.jobs = jobs or core_count()
        self._most = self.jobs if may_start_processes and sys.executable else 0
        self._started: list[Worker] = []
        self._stack = ExitStack()

    def take(self, count: int) -> list[Worker]:
        """Return up to `count` workers, starting them if needed.

        A single worker would gain nothing over this process, so the list is empty in that case.
        """
        if (count := min(count, self._most)) < 2:
            return []
        while len(self._started) < count:
            self._started.append(self._stack.enter_context(closing(Worker())))
        return self._started[:count]

    def map(
        self,
        function: Callable[..., Rows],
        tasks: Iterable[Sequence[object]],
        *,
        most_processes: int,
        idle_work: Iterator[object] | None = None,
    ) -> Iterator[Rows]:
        """Call a function with each task's arguments, and yield the results in order. Only a few tasks are read ahead.

        While the next result is not ready, this advances the iterator `idle_work` instead of waiting.
        """
        if not (workers := self.take(most_processes)):
            yield from (function(*task) for task in tasks)
            return
        idle, started = deque(workers), deque[Future[Rows]]()
        threads = self._stack.enter_context(ThreadPoolExecutor(len(workers)))

        def call(task: Sequence[object]) -> Rows:
            worker = idle.popleft()
            try:
                [rows] = worker.ask(_call, function, *task)
            finally:
                idle.append(worker)
            return rows

        def oldest_answer() -> Rows:
            while idle_work and not started[0].done() and next(idle_work, None):
                pass
            return started.popleft().result()

        for task in tasks:
            started.append(threads.submit(call, task))
            if len(started) == _QUEUED_TASKS_PER_WORKER * len(workers):
                yield oldest_answer()
        while started:
            yield oldest_answer()

    def close(self) -> None:
        """Kill all the workers."""
        while self._started:
            self._started.pop().kill()  # The threads that wait for them can then end.
        self._stack.close()


def serve(answers_descriptor: int) -> None:
    """Run a worker's main loop. For each request, send all that its function yields, and then an `_End`."""
    # Collect garbage rarely: the work makes millions of short-lived rows, and hardly any cycles.
    gc.set_threshold(50_000)
    answers, requests = os.fdopen(answers_descriptor, "wb"), queue.SimpleQueue[Any]()
    threading.Thread(target=_listen_until_orphaned, args=[requests], daemon=True).start()
    while True:
        function, arguments = requests.get()
        try:
            for answer in function(*arguments):
                _send(answers, answer)
        except Exception as error:
            _send(answers, _End(error))
        else:
            _send(answers, _End(None))


def _call(function: Callable[..., Rows], *arguments: object) -> list[Rows]:
    return [function(*arguments).pack()]


def _listen_until_orphaned(requests: "queue.SimpleQueue[Any]") -> None:
    """Queue the parent's requests. When the pipe closes, as it does however the parent dies, kill this worker."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except Exception:
        traceback.print_exc(limit=0)  # If a request cannot be loaded, this tells the parent why.
    finally:
        os.killpg(0, signal.SIGKILL)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
