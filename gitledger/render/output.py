"""Where an answer goes: standard output and error for a command, and two buffers of limited size for the server."""

import logging
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, TypeVar

import attrs
import duckdb
from attrs import frozen

from gitledger.errors import GitledgerError
from gitledger.records import Result
from gitledger.render.formats import write_result
from gitledger.render.values import counted, printable, printable_in_a_file

USER_ERRORS = (GitledgerError, duckdb.Error, OSError, UnicodeError, OverflowError, MemoryError)
"""The errors that a user can cause. They are shown as a cause and a hint instead of a traceback."""
_ENCODED_CONTENT = re.compile(r"(?m)^GIT binary patch\n(?:(?:literal|delta) \d+\n(?:.+\n)*\n)+")
_Record = TypeVar("_Record", bound=attrs.AttrsInstance)


@frozen
class Output:
    """A stream for the answer, another for remarks about it, and the format that is wanted."""

    stream: TextIO
    remarks: TextIO
    format: str = "table"
    verbatim: bool = False

    @property
    def is_for_people(self) -> bool:
        return self.format in ("table", "text", "markdown")

    @property
    def width(self) -> int | None:
        """The columns of the terminal, if the answer goes to one."""
        return shutil.get_terminal_size().columns if self.stream.isatty() else None

    def lines(self, lines: Iterable[str]) -> None:
        """Write lines for people."""
        self.stream.writelines(printable(line) + "\n" for line in lines)

    def patch(self, text: str) -> None:
        """Write a patch for `git apply`. On a terminal, tabs are expanded and binary content is left out."""
        if self.stream.isatty():
            readable = _ENCODED_CONTENT.sub("(binary content)\n", text).replace("\r\n", "\n")
            self.lines(readable.expandtabs(4).removesuffix("\n").split("\n"))
        else:
            self.stream.write(printable_in_a_file(text))

    def rows(self, result: Result) -> None:
        """Write rows in the format that is wanted."""
        self.note_guarded_cells(write_result(result, self.format, self.stream, verbatim=self.verbatim))

    def records(
        self,
        kind: type[_Record],
        records: Sequence[_Record],
        for_people: Callable[[Sequence[_Record]], Result] | None = None,
    ) -> None:
        """Write records with all their fields, or in a format for people, as the shorter table of `for_people`."""
        self.rows(for_people(records) if for_people and self.is_for_people else as_rows(kind, records))

    def note(self, text: str) -> None:
        """Write a remark, after all of the answer so far."""
        self.stream.flush()
        print(*map(printable, text.split("\n")), sep="\n", file=self.remarks)

    def warn(self, text: str) -> None:
        self.note(f"warning: {text}")

    def note_guarded_cells(self, count: int) -> None:
        if count:
            cells = counted(count, "cell")
            self.note(
                f"Guarded {cells} with a leading ' so that no spreadsheet runs a formula; --verbatim turns that off."
            )

    def explain(self, error: BaseException) -> None:
        """Write an error's cause and a hint. This is the one place where an error becomes text."""
        match error:
            case GitledgerError():
                cause, hint = error.cause, error.hint
            case MemoryError() | duckdb.OutOfMemoryException():
                cause, hint = "there is not enough memory", "The ledger is as it was. Free some, or ask for less."
            case duckdb.IOException() | OSError():
                cause, hint = str(error), "Check the path, its permissions and the free space."
            case UnicodeError():
                cause, hint = f"the input is not UTF-8 text: {error}", "Save it as UTF-8."
            case _:
                cause, hint = str(error), "`gitledger schema` lists the views, and `gitledger schema VIEW` its columns."
        self.note(f"error: {cause}\nhint: {hint}")

    @contextmanager
    def showing_log_messages(self, level: int = logging.NOTSET) -> Iterator[None]:
        """Write the library's log messages as remarks while the block runs."""
        logger, handler = logging.getLogger("gitledger"), _LogLines(self, level)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)


def as_rows(kind: type[_Record], records: Iterable[_Record]) -> Result:
    """Return records with a column for each field."""
    return Result(list(attrs.fields_dict(kind)), (tuple(attrs.asdict(each).values()) for each in records))


class _LogLines(logging.Handler):
    """Writes the library's warnings like our own, and its other lines with the time since the start."""

    def __init__(self, output: Output, level: int) -> None:
        super().__init__(level)
        self._output = output

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self._output.warn(record.getMessage())
        else:
            self._output.note(f"{record.relativeCreated / 1000:7.3f} s  {record.name}: {record.getMessage()}")
