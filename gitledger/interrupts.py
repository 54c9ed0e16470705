"""SIGINT and SIGTERM unwind the command, so that git is stopped and unfinished output is removed."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from types import FrameType

import duckdb

from gitledger.store.database import Database

interrupted = Event()
"""Set when either signal has come. This is reliable even if DuckDB turns KeyboardInterrupt into its own error."""
terminated = Event()
"""Set when SIGTERM has come. The interactive SQL prompt carries on after Ctrl-C, but exits after this."""


def listen() -> None:
    """Turn both signals into KeyboardInterrupt."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)


def ignore() -> None:
    """Let no signal disturb the last steps of a command that is over."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Run something that goes on until it is stopped. A signal is then its regular end, and no error."""
    try:
        yield
    except BaseException:
        if not interrupted.is_set():
            raise


@contextmanager
def cancelling(database: Database) -> Iterator[None]:
    """Cancel the running query on a signal. That takes a thread, as Python runs no signal handler during a query."""
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)

    def cancel_on_signal() -> None:
        while os.read(signals, 1):
            database.connection.interrupt()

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


def _interrupt(number: int, _frame: FrameType | None) -> None:
    # After an earlier signal or a cancelled query, the clean-up is under way and must not be cut short.
    is_unwinding = interrupted.is_set() or isinstance(sys.exception(), duckdb.Error)
    interrupted.set()
    if number == signal.SIGTERM:
        terminated.set()
    if not is_unwinding:
        raise KeyboardInterrupt
