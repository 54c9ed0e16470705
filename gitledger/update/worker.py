"""Processes that do an update's work in Python on all cores, and the handles by which their parent uses them.

Each is a fresh interpreter. `multiprocessing` would either copy the locks of DuckDB's threads, or run the user's script
again. Answers travel on a pipe of their own, because anything that the interpreter loads may print.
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
_TASKS_FOR_EACH = 2
_PROGRAM = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"


class _End(NamedTuple):
    """Follows the last answer to a request."""

    error: Exception | None


class Worker:
    """Starts one process. It has a process group of its own, so Ctrl-C is for its parent, and its git ends with it."""

    def __init__(self) -> None:
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        reading_end, writing_end = os.pipe()
        self._answers = os.fdopen(reading_end, "rb")
        with os.fdopen(writing_end, "wb"):
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(writing_end), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
                pass_fds=[writing_end],
                process_group=0,
            )

    def ask(self, function: Callable[..., Iterable[_Answer]], *arguments: object) -> Generator[_Answer, None, None]:
        """Start a function in the process. Return all that it yields as that comes, or raise what it raises."""
        with self._noticing_its_end():
            _send(cast(IO[bytes], self._process.stdin), (function, arguments))
        return self._receive()

    def kill(self) -> None:
        """End the process and all that it has started, whatever they are doing."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Kill it, and let go of its files."""
        self.kill()
        with suppress(BrokenPipeError), self._complaints, self._answers, self._process:
            pass

    def _receive(self) -> Generator[Any, None, None]:
        with self._noticing_its_end():
            while not isinstance(answer := pickle.load(self._answers), _End):
                yield answer
        if answer.error:
            raise answer.error

    @contextmanager
    def _noticing_its_end(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise self._why_it_ended() from None

    def _why_it_ended(self) -> GitError:
        self.kill()
        self._complaints.seek(0)
        if last_words := self._complaints.read().decode(errors="replace").strip().rpartition("\n")[2]:
            return GitKilledError(f"a process that read commits failed: {last_words}", "`index --jobs 1` needs none.")
        return GitKilledError("a process that read commits was killed", "Is memory short?")


class Workers:
    """The processes of one update. They start when there is work for them, and end on `close`."""

    def __init__(self, jobs: int | None = None, *, may_start_processes: bool = True) -> None:
        self.jobs = jobs or core_count()
        self._most = self.jobs if may_start_processes and sys.executable else 0
        self._started: list[Worker] = []
        self._stack = ExitStack()

    def take(self, count: int) -> list[Worker]:
        """Return up to so many. One alone would gain nothing over this process, so then there are none."""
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
        chores: Iterator[object] | None = None,
    ) -> Iterator[Rows]:
        """Call a function with each task's arguments. Only a few tasks are taken ahead.

        Rather than wait for an answer, this takes the next step of `chores`, as long as there is one.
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
            while chores and not started[0].done() and next(chores, None):
                pass
            return started.popleft().result()

        for task in tasks:
            started.append(threads.submit(call, task))
            if len(started) == _TASKS_FOR_EACH * len(workers):
                yield oldest_answer()
        while started:
            yield oldest_answer()

    def close(self) -> None:
        """End them all."""
        while self._started:
            self._started.pop().kill()  # The threads that wait for them can then end.
        self._stack.close()


def serve(answers_descriptor: int) -> None:
    """Answer each request with all that its function yields, and then with how that ended."""
    gc.set_threshold(50_000)  # The work makes millions of short-lived rows, and hardly any cycles.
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
    """Pass on what the parent sends. The pipe closes when that dies, however it dies."""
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
