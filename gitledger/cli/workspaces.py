"""The option -W, with which a command works on many repositories."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from gitledger.cli import console, interrupts
from gitledger.cli.options import LedgerOptions, ReadingOptions
from gitledger.ledger import Ledger
from gitledger.store.database import Database

if TYPE_CHECKING:
    from gitledger.workspace import Workspace

WorkspacePath = Annotated[
    Path | None,
    Option("-W", "--workspace", metavar="PATH", help="Many repositories: a folder of them, or a file that lists them."),
]


def open_source(options: LedgerOptions, workspace: Path | None) -> "Ledger | Workspace":
    """Return the workspace, or if none is named, the ledger."""
    return open_workspace(options, workspace) if workspace else options.ledger()


def open_workspace(options: LedgerOptions, path: Path) -> "Workspace":
    """Return the workspace that the options name."""
    from gitledger.workspace import Workspace  # A command on one repository need not load it.

    if options.repo:
        raise BadParameter("give -C or -W, not both")
    return Workspace(path, options.db, config=options.config)


@contextmanager
def workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Executor]:
    """Offer a Dask cluster, or else processes on this machine. Those start only when there is work."""
    from gitledger.workspace import executors

    with executors.dask_cluster(scheduler) if scheduler else executors.Processes(count) as executor:
        yield executor


@contextmanager
def reading(
    options: ReadingOptions, source: "Ledger | Workspace", *, is_about_history: bool = True
) -> Iterator[Database]:
    """Bring a ledger or a workspace up to date, and open it."""
    if isinstance(source, Ledger):
        with options.reading(source, is_about_history=is_about_history) as database:
            yield database
        return
    with (
        workers() as executor,
        console.progress_bar(console.REPOSITORIES) as progress,
        source.reading(executor, update=not options.no_update, progress=progress) as data_set,
        interrupts.cancelling(data_set),
    ):
        yield data_set
