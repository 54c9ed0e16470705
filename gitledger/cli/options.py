"""Declaring a command, and the options that several commands share."""

import inspect
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import attrs
from attrs import frozen
from typer import BadParameter, Option, Typer

from gitledger import interrupts
from gitledger.cli import console
from gitledger.errors import GitledgerError, QueryError
from gitledger.ledger import Ledger
from gitledger.render.output import Output
from gitledger.session import Session
from gitledger.store.reader import Access
from gitledger.topics.window import Window, parse_time, split_range

if TYPE_CHECKING:
    from gitledger.workspace import Workspace

RowFormat = Literal["table", "csv", "json", "jsonl"]
Verbatim = Annotated[bool, Option("--verbatim", help="In CSV, do not guard cells that look like formulas.")]
Author = Annotated[str | None, Option(metavar="TEXT", help="Only authors whose name or address has this text.")]
Kind = Annotated[str | None, Option(metavar="A,B", help="Only events of these kinds, such as fix_landed.")]
Trunk = Annotated[str | None, Option(metavar="REF", help="From now on, let HEAD mean this ref. HEAD goes back.")]
Verbose = Annotated[bool, Option("-v", "--verbose", callback=console.log_more, help="Log each step on standard error.")]
WorkspacePath = Annotated[
    Path | None,
    Option("-W", "--workspace", metavar="PATH", help="Many repositories: a folder of them, or a file that lists them."),
]

app = Typer(
    help="A git repository's history as a DuckDB database that is always current.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(function: Callable[..., None]) -> None:
    """Add a command. Typer cannot share options, so a parameter whose type is an attrs class stands for its fields."""
    parameters = inspect.signature(function).parameters.values()
    groups = {each.name: inspect.signature(each.annotation) for each in parameters if attrs.has(each.annotation)}

    @wraps(function)
    def run(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = function.__annotations__[name](**{field: options.pop(field) for field in group.parameters})
        with console.reporting_errors():
            function(**options)

    own = [each for each in parameters if each.name not in groups]
    shared = [each for group in reversed(groups.values()) for each in group.parameters.values()]
    flat = [each.replace(kind=each.KEYWORD_ONLY) for each in own + shared]
    run.__dict__["__signature__"] = inspect.Signature(flat)
    run.__annotations__ = {each.name: each.annotation for each in flat}
    app.command()(run)


@frozen
class LedgerOptions:
    """What every command takes: which repository, ledger and settings."""

    repo: Annotated[Path | None, Option("-C", "--repo", help="The repository, or any folder in it.")] = None
    db: Annotated[Path | None, Option(help="The ledger file, if not the one in the git directory.")] = None
    config: Annotated[Path | None, Option(metavar="FILE", help="The settings file.")] = None
    verbose: Verbose = False

    def session(self, output: Output | None = None, workspace: Path | None = None) -> Session:
        if workspace and self.repo:
            raise BadParameter("give -C or -W, not both")
        access = Access(guard=interrupts.cancelling)
        return Session(
            output or console.output(), console.progress_bar, access, self.repo, self.db, self.config, workspace
        )


@frozen
class ReadingOptions(LedgerOptions):
    """What a command takes that reads the ledger."""

    no_update: Annotated[bool, Option("--no-update", help="Read the ledger as it is.")] = False

    def session(self, output: Output | None = None, workspace: Path | None = None) -> Session:
        return attrs.evolve(super().session(output, workspace), no_update=self.no_update)


def _parse_when(text: str) -> datetime:
    try:
        return parse_time(text)
    except ValueError as error:
        raise BadParameter(str(error)) from None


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


@frozen
class OutputOptions:
    """How to print rows."""

    format: Annotated[RowFormat, Option(case_sensitive=False, help="How to print the rows.")] = "table"
    verbatim: Verbatim = False

    @property
    def output(self) -> Output:
        return console.output(self.format, verbatim=self.verbatim)


def check_destination(source: "Ledger | Workspace", path: Path) -> Path:
    """Refuse to write output over the ledger, or into the data set."""
    kind, folder = ("ledger", source.store.folder) if isinstance(source, Ledger) else ("data set", source.folder)
    if path.resolve() == source.path.resolve() or path.resolve().is_relative_to(folder):
        raise GitledgerError(f"{path} is part of the {kind}", "Name another file to write.")
    return path
