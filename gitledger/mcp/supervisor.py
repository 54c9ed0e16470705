"""Running each call in its own process, and enforcing its limits.

DuckDB can neither interrupt every query nor count all of its memory, but a process can always be measured and killed.
It also leaves no state behind for the next call.
"""

import multiprocessing
import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from gitledger.errors import GitledgerError
from gitledger.mcp import worker
from gitledger.mcp.limits import INDEXING, Limits
from gitledger.mcp.worker import Answer, Call, IndexingProgress

_POLL_SECONDS = 0.02
_processes = multiprocessing.get_context("forkserver")


def prepare() -> None:
    """Set up the fork server, so that each call starts from a process that has done its imports."""
    # Otherwise the fork server could import modules from the current folder, which is the user's repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    _processes.set_forkserver_preload([worker.__name__])


def answer(call: Call, raise_if_cancelled: Callable[[], None], tell: Callable[[IndexingProgress], None]) -> Answer:
    """Run a call, and leave nothing of it running."""
    ours, theirs = _processes.Pipe()
    process = _processes.Process(target=worker.work, args=(call, theirs))
    with theirs:
        process.start()
    assert process.pid
    try:
        with ours:
            return _watch(call, psutil.Process(process.pid), ours, raise_if_cancelled, tell)
    except (EOFError, ConnectionError, psutil.NoSuchProcess):
        hint = f"Memory may be short, or the server's standard error has the cause. {call.tool.narrowing}"
        raise GitledgerError("the call's process ended without an answer", hint) from None
    finally:
        process.join(worker.SECONDS_TO_CLEAN_UP)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _watch(
    call: Call,
    process: psutil.Process,
    pipe: Connection,
    raise_if_cancelled: Callable[[], None],
    tell: Callable[[IndexingProgress], None],
) -> Answer:
    """Monitor a call until it answers.

    The call may switch back and forth between its own limits and those for indexing. Time is counted separately for
    each.
    """
    seconds_spent = defaultdict[Limits, float](float)
    message: Limits | Answer | None = call.setup.limits
    while isinstance(limits := message, Limits):
        started, message = time.monotonic() - seconds_spent[limits], None
        ceiling = process.memory_info().rss + limits.megabytes * 10**6
        while message is None:
            raise_if_cancelled()
            if process.memory_info().rss > ceiling:
                process.kill()  # It would go on growing while it cleans up.
                raise call.too_much_memory()
            if seconds_spent[limits] > limits.seconds:
                raise _unfinished_index() if limits == INDEXING else call.too_much(f"{limits.seconds:,} seconds")
            news = pipe.recv() if pipe.poll(_POLL_SECONDS) else None
            seconds_spent[limits] = time.monotonic() - started
            if isinstance(news, IndexingProgress):
                tell(news)
            else:
                message = news
    assert isinstance(message, Answer)
    return message


def _unfinished_index() -> GitledgerError:
    cause = f"indexing was stopped at its limit of {INDEXING.seconds} seconds"
    return GitledgerError(cause, "Call again, and it goes on where it stopped.")
