"""`gitledger index`."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from gitledger.cli import console
from gitledger.cli.options import LedgerOptions
from gitledger.cli.updating import describe_update, update
from gitledger.cli.workspaces import WorkspacePath, open_workspace, workers
from gitledger.errors import WorkspaceError
from gitledger.questions.entities import faults_at_head
from gitledger.records import WorkspaceUpdate


def index(
    options: LedgerOptions,
    jobs: Annotated[int | None, Option(min=1, max=256, help="How many processes; by default one a core.")] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read every commit again. Ref events are kept.")] = False,
    layers: Annotated[list[str] | None, Option("--with", metavar="LAYER", help="Build this deep layer.")] = None,
    without: Annotated[list[str] | None, Option(metavar="LAYER", help="Drop this deep layer.")] = None,
    workspace: WorkspacePath = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="With -W, use this Dask cluster.")] = None,
) -> None:
    """Bring the ledger up to date, once."""
    if scheduler and not workspace:
        raise BadParameter("--scheduler needs a workspace, given with -W")
    request: dict[str, Any] = {"rebuild": rebuild, "layers": layers or (), "without": without or ()}
    if workspace:
        many = open_workspace(options, workspace)
        with workers(jobs, scheduler) as executor, console.progress_bar(console.REPOSITORIES) as progress:
            outcome = many.update(executor, progress=progress, **request)
        _describe_workspace(outcome, many.folder)
        return
    ledger = options.ledger()
    if done := update(ledger, must_wait=True, jobs=jobs, **request):
        console.show([describe_update(done)])
    if ledger.config.entities.include:
        with ledger.reading() as database:
            for fault in faults_at_head(database):
                console.warn(fault)


def _describe_workspace(done: WorkspaceUpdate, folder: Path) -> None:
    """Say what was done. If a repository is broken, name it and fail."""
    repositories = console.counted(done.repo_count, "repository", "repositories")
    changes = f"{len(done.written):,} written, {len(done.removed):,} removed"
    console.show([f"{repositories}: {changes} in {done.seconds:.2f} s. The data set is {folder}"])
    if done.failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in sorted(done.failures.items()))
        hint = "The others are up to date. `gitledger index -C FOLDER` says what to do about one."
        raise WorkspaceError(f"{len(done.failures):,} of {repositories} failed{causes}", hint)
