"""The options that several commands share. Each is a decorator.

Options that belong together reach the command as one value: `@ledger_options` and `@reading_options` give it `options`,
`@output_options` gives it `output`, and `@window_options` gives it `window`.
"""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve, frozen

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

CommandFunction = Callable[..., None]

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(0, 10**9)
ROW_FORMATS = ("table", "csv", "json", "jsonl")

author_option = click.option("--author", help="Only authors whose name or address has this text.")
kind_option = click.option("--kind", metavar="A,B", help="Only events of these kinds, such as fix_landed.")
type_option = click.option("--type", "types", metavar="A,B", help="Only entities of these types.")
trunk_option = click.option("--trunk", metavar="REF", help="From now on, let HEAD mean this ref. HEAD goes back.")
verbatim_option = click.option("--verbatim", is_flag=True, help="In CSV, do not guard cells that look like formulas.")
workspace_option = click.option(
    "-W", "--workspace", type=PATH, help="Many repositories: a folder of them, or a file that lists them."
)
verbose_option = click.option(
    "-v",
    "--verbose",
    is_flag=True,
    callback=lambda _context, _option, is_verbose: console.log_more(is_verbose),
    help="Log each step on standard error.",
)


def format_option(*formats: str, help: str) -> Callable[[CommandFunction], CommandFunction]:
    """Return the option `--format`, with the first of the formats as its default."""
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", type=choice, default=formats[0], show_default=True, help=help)


@frozen
class LedgerOptions:
    """Which repository, ledger and settings a command works on."""

    repo: Path | None
    db: Path | None
    config: Path | None
    verbose: bool
    no_update: bool = False

    def session(self, output: Output | None = None, workspace: Path | None = None) -> Session:
        """Return the session in which the command opens its ledger or its workspace."""
        if workspace and self.repo:
            raise click.BadParameter("give -C or -W, not both")
        return Session(
            output or console.output(),
            console.progress_bar,
            Access(guard=interrupts.cancelling),
            self.repo,
            self.db,
            self.config,
            workspace,
            self.no_update,
        )


def ledger_options(command: CommandFunction) -> CommandFunction:
    """Add the options that every command has."""

    @click.option("-C", "--repo", type=PATH, help="The repository, or any folder in it.")
    @click.option("--db", type=PATH, help="The ledger file, if not the one in the git directory.")
    @click.option("--config", type=PATH, metavar="FILE", help="The settings file.")
    @verbose_option
    @wraps(command)
    def with_options(repo: Path | None, db: Path | None, config: Path | None, verbose: bool, **others: Any) -> None:
        command(options=LedgerOptions(repo, db, config, verbose), **others)

    return with_options


def reading_options(command: CommandFunction) -> CommandFunction:
    """Add the options of a command that reads the ledger, and by default updates it first."""

    @ledger_options
    @click.option("--no-update", is_flag=True, help="Read the ledger as it is.")
    @wraps(command)
    def with_options(options: LedgerOptions, no_update: bool, **others: Any) -> None:
        command(options=evolve(options, no_update=no_update), **others)

    return with_options


def output_options(command: CommandFunction) -> CommandFunction:
    """Add the options that say how rows are printed."""

    @format_option(*ROW_FORMATS, help="How to print the rows.")
    @verbatim_option
    @wraps(command)
    def with_options(format: str, verbatim: bool, **others: Any) -> None:
        command(output=console.output(format, verbatim=verbatim), **others)

    return with_options


def window_options(command: CommandFunction) -> CommandFunction:
    """Add the options that choose a part of history."""

    @click.option("--since", type=parse_time, metavar="WHEN", help="Authored since 7d, 2w, 6m or a date.")
    @click.option("--until", type=parse_time, metavar="WHEN", help="Authored no later than that.")
    @click.option("--range", type=_checked_range, metavar="A..B", help="Commits that B reaches and A does not.")
    @wraps(command)
    def with_options(since: datetime | None, until: datetime | None, range: str | None, **others: Any) -> None:
        command(window=Window(since, range, until=until), **others)

    return with_options


def _checked_range(text: str) -> str:
    try:
        split_range(text)
    except QueryError:
        raise click.BadParameter("give two revisions as A..B, such as v1.0..HEAD") from None
    return text


def check_destination(source: "Ledger | Workspace", path: Path) -> Path:
    """Refuse to write output over the ledger, or into the data set."""
    kind, folder = ("ledger", source.store.folder) if isinstance(source, Ledger) else ("data set", source.folder)
    if path.resolve() == source.path.resolve() or path.resolve().is_relative_to(folder):
        raise GitledgerError(f"{path} is part of the {kind}", "Name another file to write.")
    return path
