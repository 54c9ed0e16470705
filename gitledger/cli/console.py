"""The terminal: the three standard streams, which may be closed or full, the exit status and the progress bar."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn

from gitledger.interrupts import interrupted
from gitledger.records import Progress
from gitledger.render.output import USER_ERRORS, Output
from gitledger.session import Counted

# For each kind of progress bar: its label, and the smallest total for which it is drawn.
_BARS = {"commits": ("Reading commits", 500), "repositories": ("Repositories", 1)}


def output(format: str = "table", *, verbatim: bool = False) -> Output:
    """Return an output that writes answers to standard output, and remarks to standard error."""
    return Output(sys.stdout, sys.stderr, format, verbatim)


def log_more(is_verbose: bool) -> bool:
    """Turn on debug logging if `is_verbose` is set, and return that flag."""
    if is_verbose:
        logging.getLogger("gitledger").setLevel(logging.DEBUG)
    return is_verbose


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turn the errors that a user can cause into a message and an exit status, without a traceback."""
    try:
        with output().showing_log_messages():
            yield
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritable_output()
    except BaseException as error:
        if not isinstance(error, USER_ERRORS) and not interrupted.is_set():
            raise
        fail(error, 1)


def fail(error: BaseException, status: int) -> NoReturn:
    """Print an error and exit with the given status, even if the message can no longer be written."""
    if interrupted.is_set():
        raise SystemExit(130) from None
    _drop_unwritable_output()
    with suppress(OSError):
        if isinstance(error, USER_ERRORS):
            output().explain(error)
        else:
            sys.excepthook(type(error), error, error.__traceback__)
    raise SystemExit(status) from None


@contextmanager
def progress_bar(counted: Counted = "commits") -> Iterator[Progress | None]:
    """Yield a callback that draws a bar for long work, or None if standard error is not a terminal."""
    label, least = _BARS[counted]
    with ExitStack() as stack:
        bars: list[Callable[[int], None]] = []

        def advance(done: int, total: int) -> None:
            if not bars and total >= least:
                bars.append(stack.enter_context(_bar(label, total)))
            for bar in bars:
                bar(done)
            if done == total:
                stack.close()
                bars.clear()

        yield advance if sys.stderr.isatty() else None


@contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich import console, progress  # Slow to import.

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


def prepare_streams() -> None:
    """Make standard output UTF-8, and open the null device in place of any closed standard stream.

    Otherwise a file that is opened later could get that stream's file descriptor.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            _to_null_device(number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _drop_unwritable_output() -> None:
    """If standard output cannot be written, redirect it to the null device, so that Python does not retry at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        _to_null_device(sys.stdout.fileno())


def _to_null_device(number: int) -> None:
    os.dup2(os.open(os.devnull, os.O_RDWR), number)
