"""Options that several commands share, each declared once."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import attrs
from attrs import frozen
from typer import BadParameter, Option

from gitledger.cli import console, interrupts
from gitledger.cli.updating import update
from gitledger.errors import GitledgerError, QueryError
from gitledger.ledger import Ledger
from gitledger.output.formats import write_result
from gitledger.questions.status import is_shallow
from gitledger.questions.window import Window, parse_time, split_range
from gitledger.result import Result
from gitledger.store.database import Database

if TYPE_CHECKING:
    from gitledger.workspace import Workspace

Verbatim = Annotated[bool, Option("--verbatim", help="In CSV, do not guard cells that look like formulas.")]
Author = Annotated[str | None, Option(metavar="TEXT", help="Only authors whose name or address has this text.")]
Verbose = Annotated[bool, Option("-v", "--verbose", callback=console.log_more, help="Log each step on standard error.")]
_Record = TypeVar("_Record", bound=attrs.AttrsInstance)


@frozen
class LedgerOptions:
    """What every command takes: which repository, ledger and settings."""

    repo: Annotated[Path | None, Option("-C", "--repo", help="The repository, or any folder in it.")] = None
    db: Annotated[Path | None, Option(help="The ledger file, if not the one in the git directory.")] = None
    config: Annotated[Path | None, Option(metavar="FILE", help="The settings file.")] = None
    verbose: Verbose = False

    def ledger(self) -> Ledger:
        return Ledger(self.repo, db=self.db, config=self.config)


@frozen
class ReadingOptions(LedgerOptions):
    """What a command takes that reads the ledger."""

    no_update: Annotated[bool, Option("--no-update", help="Read the ledger as it is.")] = False

    @contextmanager
    def reading(self, ledger: Ledger, *, is_about_history: bool = True) -> Iterator[Database]:
        """Bring the ledger up to date, unless another writer takes too long, and open it."""

        def build_layer(layer: str) -> None:
            console.note(f"Building the layer {layer}. Every update will keep it up from now on.")
            update(ledger, must_wait=True, layers=[layer])

        with ExitStack() as stack:
            if (is_published := ledger.store.exists()) or self.no_update:
                stack.enter_context(ledger.store.connect())  # While one is open, more connections cost nothing.
            if not self.no_update:
                update(ledger, must_wait=not is_published)
            database = stack.enter_context(ledger.reading(None if self.no_update else build_layer))
            if is_about_history and is_shallow(database):
                console.warn(
                    "this is a shallow clone, so history is cut off and the answer may be incomplete; "
                    "`git fetch --unshallow` mends that"
                )
            stack.enter_context(interrupts.cancelling(database))
            yield database


def _parse_when(text: str) -> datetime:
    try:
        return parse_time(text)
    except ValueError:
        raise BadParameter("give an age such as 12h, 7d, 2w, 6m or 1y, or a date such as 2026-01-31") from None


def _check_range(text: str) -> str:
    try:
        split_range(text)
    except QueryError:
        raise BadParameter("give two revisions as A..B, such as v1.0..HEAD") from None
    return text


@frozen
class WindowOptions:
    """Which part of history."""

    since: Annotated[
        datetime | None, Option(parser=_parse_when, metavar="WHEN", help="Authored since 7d, 2w, 6m or a date.")
    ] = None
    until: Annotated[
        datetime | None, Option(parser=_parse_when, metavar="WHEN", help="Authored no later than that.")
    ] = None
    range: Annotated[
        str | None, Option(parser=_check_range, metavar="A..B", help="Commits that B reaches and A does not.")
    ] = None

    def window(self, author: str | None = None) -> Window:
        return Window(self.since, self.range, author, self.until)


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


@frozen
class OutputOptions:
    """How to print rows."""

    format: Annotated[Format, Option(case_sensitive=False, help="How to print the rows.")] = Format.TABLE
    verbatim: Verbatim = False

    @property
    def is_for_people(self) -> bool:
        return self.format == Format.TABLE

    def write(self, result: Result) -> None:
        note_guarded_cells(write_result(result, self.format, sys.stdout, verbatim=self.verbatim))

    def write_records(
        self,
        kind: type[_Record],
        records: Sequence[_Record],
        for_people: Callable[[Sequence[_Record]], Result] | None = None,
    ) -> None:
        """Print records with all their fields, or if there is a shorter table for people, that."""
        if for_people and self.is_for_people:
            self.write(for_people(records))
        else:
            self.write(Result(list(attrs.fields_dict(kind)), (tuple(attrs.asdict(each).values()) for each in records)))


def note_guarded_cells(count: int) -> None:
    if count:
        cells = console.counted(count, "cell")
        console.note(
            f"Guarded {cells} with a leading ' so that no spreadsheet runs a formula; --verbatim turns that off."
        )


def check_destination(source: "Ledger | Workspace", path: Path) -> Path:
    """Refuse to write output over the ledger, or into the data set."""
    kind, folder = ("ledger", source.store.folder) if isinstance(source, Ledger) else ("data set", source.folder)
    if path.resolve() == source.path.resolve() or path.resolve().is_relative_to(folder):
        raise GitledgerError(f"{path} is part of the {kind}", "Name another file to write.")
    return path


def require_statement(database: Database, query: str) -> str:
    """Refuse a query that is empty."""
    query.encode()  # An argument can hold bytes that are no text, and this says so.
    if not database.connection.extract_statements(query):
        raise QueryError("the query is empty", 'Try: gitledger sql "from commits limit 5"')
    return query
