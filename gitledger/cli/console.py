"""Standard error: notes, warnings, progress, and the one place where an error becomes text."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any

import duckdb

from gitledger.cli.interrupts import interrupted
from gitledger.cli.streams import drop_unwritable_output
from gitledger.errors import GitledgerError
from gitledger.output.values import printable
from gitledger.records import Progress

# What a progress bar counts, and from how many on it is worth drawing.
COMMITS = ("Reading commits", 500)
REPOSITORIES = ("Repositories", 1)


def show(lines: Iterable[str]) -> None:
    """Print lines for people on standard output."""
    sys.stdout.writelines(printable(line) + "\n" for line in lines)


def note(text: str) -> None:
    """Print text on standard error, after all that went to standard output."""
    sys.stdout.flush()
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)


def warn(text: str) -> None:
    note(f"warning: {text}")


class _LogLines(logging.Handler):
    """Prints the library's warnings like our own, and its other lines with the time since the start."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            warn(record.getMessage())
        else:
            note(f"{record.relativeCreated / 1000:7.3f} s  {record.name}: {record.getMessage()}")


def start_logging() -> None:
    """Show the library's warnings."""
    logging.getLogger("gitledger").addHandler(_LogLines())


def log_more(is_verbose: bool) -> bool:
    """Show all that the library logs, if that is asked for."""
    if is_verbose:
        logging.getLogger("gitledger").setLevel(logging.DEBUG)
    return is_verbose


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def explain(error: GitledgerError | duckdb.Error | OSError | UnicodeError | OverflowError) -> None:
    """Print an error's cause and a hint."""
    match error:
        case GitledgerError():
            cause, hint = error.cause, error.hint
        case duckdb.IOException() | OSError():
            cause, hint = str(error), "Check the path, its permissions and the free space."
        case UnicodeError():
            cause, hint = f"the input is not UTF-8 text: {error}", "Save it as UTF-8."
        case _:
            cause, hint = (str(error), "`gitledger schema` lists the views, and `gitledger schema VIEW` its columns.")
    note(f"error: {cause}\nhint: {hint}")


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command its exit status, and no traceback for what a user can cause."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            command(**options)
            sys.stdout.flush()
        except BrokenPipeError:
            drop_unwritable_output()
        except BaseException as error:
            if interrupted.is_set():
                raise SystemExit(130) from None
            if not isinstance(error, GitledgerError | duckdb.Error | OSError | UnicodeError | OverflowError):
                raise
            drop_unwritable_output()
            explain(error)
            raise SystemExit(1) from None

    return run


@contextmanager
def progress_bar(kind: tuple[str, int] = COMMITS) -> Iterator[Progress | None]:
    """Offer a callback that draws a bar if standard error is a terminal and the work is long."""
    label, least = kind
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
