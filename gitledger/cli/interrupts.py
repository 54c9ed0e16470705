"""SIGINT and SIGTERM unwind the command, so that git is stopped and drafts are removed."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from types import FrameType

import duckdb

interrupted = Event()
"""DuckDB may turn the exception into one of its own. This tells that it was a signal all the same."""


def listen() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)


@contextmanager
def cancelling(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Python runs no handler while the main thread works inside DuckDB, so another thread cancels the query."""
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)

    def cancel_on_signal() -> None:
        while os.read(signals, 1):
            connection.interrupt()

    thread = Thread(target=cancel_on_signal, daemon=True)
    thread.start()
    previous = signal.set_wakeup_fd(wakeup)
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        os.close(wakeup)
        thread.join()
        os.close(signals)


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    # After an earlier signal or a cancelled query, the clean-up is under way and must not be cut short.
    is_unwinding = interrupted.is_set() or isinstance(sys.exception(), duckdb.Error)
    interrupted.set()
    if not is_unwinding:
        raise KeyboardInterrupt
