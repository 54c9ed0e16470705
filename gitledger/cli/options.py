"""Options that several commands share, each declared once."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import attrs
from attrs import frozen
from typer import BadParameter, Option

from gitledger.cli import console, interrupts
from gitledger.cli.updating import update
from gitledger.errors import GitledgerError
from gitledger.ledger import Ledger
from gitledger.output.formats import write_result
from gitledger.questions import Window
from gitledger.store.database import Database, Result

_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}

Verbatim = Annotated[bool, Option("--verbatim", help="In CSV, do not guard cells that look like formulas.")]
Author = Annotated[str | None, Option(metavar="TEXT", help="Only authors whose name or address has this text.")]


@frozen
class Place:
    """Which repository, ledger and settings."""

    repo: Annotated[Path, Option("-C", "--repo", help="The repository, or any folder in it.")] = Path()
    db: Annotated[Path | None, Option(help="The ledger file, if not the one in the git directory.")] = None
    config: Annotated[Path | None, Option(metavar="FILE", help="The settings file.")] = None

    def ledger(self) -> Ledger:
        return Ledger(self.repo, db=self.db, config=self.config)


@frozen
class Source(Place):
    """The same for a command that reads."""

    no_update: Annotated[bool, Option("--no-update", help="Read the ledger as it is.")] = False

    @contextmanager
    def reading(self, ledger: Ledger | None = None) -> Iterator[Database]:
        """Bring the ledger up to date, unless another writer takes too long, and open it."""
        ledger = ledger or self.ledger()
        with ExitStack() as stack:
            if is_published := ledger.store.exists():
                stack.enter_context(ledger.store.connect())  # While one is open, more connections cost nothing.
            if not self.no_update:
                update(ledger, must_wait=not is_published)
            connection = stack.enter_context(ledger.store.connect())
            stack.enter_context(interrupts.cancelling(connection))
            yield Database(connection)


def _parse_since(text: str) -> datetime:
    try:
        if age := re.fullmatch(r"(\d+) ?([hdwmy])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(days=int(age[1]) * _DAYS[age[2]])
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise BadParameter("give an age such as 12h, 7d, 2w, 6m or 1y, or a date such as 2026-01-31") from None


def _check_range(text: str) -> str:
    if text.count("..") != 1 or "..." in text:
        raise BadParameter("give two revisions as A..B, such as v1.0..HEAD")
    return text


@frozen
class Period:
    """Which part of history."""

    since: Annotated[
        datetime | None, Option(parser=_parse_since, metavar="WHEN", help="Authored since 7d, 2w, 6m or a date.")
    ] = None
    range: Annotated[
        str | None, Option(parser=_check_range, metavar="A..B", help="Commits that B reaches and A does not.")
    ] = None

    def window(self, ledger: Ledger, database: Database, author: str | None = None) -> Window:
        if not self.range:
            return Window(self.since, None, author)
        a, b = (_resolve(ledger, database, side or "HEAD") for side in self.range.split(".."))
        return Window(self.since, database.column("ledger.hashes_between", a=a, b=b), author)


def _resolve(ledger: Ledger, database: Database, revision: str) -> str:
    """The ledger knows refs and hashes without a repository. Forms such as HEAD~3 need git."""
    [commit] = database.column("ledger.resolve", revision=revision)
    return str(commit or ledger.repository.resolve(revision))


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


@frozen
class Output:
    """How to print rows."""

    format: Annotated[Format, Option(case_sensitive=False, help="How to print the rows.")] = Format.TABLE
    verbatim: Verbatim = False

    @property
    def is_for_people(self) -> bool:
        return self.format == Format.TABLE

    def write(self, result: Result) -> None:
        note_guarded_cells(write_result(result, self.format, sys.stdout, verbatim=self.verbatim))

    def write_records(self, kind: type[attrs.AttrsInstance], records: Sequence[attrs.AttrsInstance]) -> None:
        import cattrs  # Slow to import.

        rows = (tuple(cattrs.unstructure(record).values()) for record in records)
        self.write(Result(list(attrs.fields_dict(kind)), rows))


def note_guarded_cells(count: int) -> None:
    if count:
        cells = console.counted(count, "cell")
        console.note(
            f"Guarded {cells} with a leading ' so that no spreadsheet runs a formula; --verbatim turns that off."
        )


def check_destination(ledger: Ledger, path: Path) -> Path:
    """Refuse to write output over the ledger."""
    if path.resolve() == ledger.path.resolve() or path.resolve().is_relative_to(ledger.store.folder):
        raise GitledgerError(f"{path} is part of the ledger", "Name another file to write.")
    return path
