"""`gitledger index`."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from gitledger.cli.options import LedgerOptions, Trunk, WorkspacePath, command
from gitledger.errors import WorkspaceError
from gitledger.records import WorkspaceUpdate
from gitledger.render.output import Output
from gitledger.render.values import counted
from gitledger.session import workers
from gitledger.topics.events.text import describe_update


@command
def index(
    options: LedgerOptions,
    jobs: Annotated[int | None, Option(min=1, max=256, help="How many processes; by default one a core.")] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Read every commit again. Events are kept.")] = False,
    layers: Annotated[list[str] | None, Option("--with", metavar="LAYER", help="Build this deep layer.")] = None,
    without: Annotated[list[str] | None, Option(metavar="LAYER", help="Drop this deep layer.")] = None,
    trunk: Trunk = None,
    seed: Annotated[Path | None, Option("--from", metavar="LEDGER", help="Start a new ledger from this one.")] = None,
    workspace: WorkspacePath = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="With -W, use this Dask cluster.")] = None,
) -> None:
    """Bring the ledger up to date, once."""
    if scheduler and not workspace:
        raise BadParameter("--scheduler needs a workspace, given with -W")
    if seed and (workspace or rebuild):
        raise BadParameter("--from goes with neither -W nor --rebuild")
    request: dict[str, Any] = {"rebuild": rebuild, "layers": layers or (), "without": without or (), "trunk": trunk}
    session = options.session(workspace=workspace)
    if workspace:
        many = session.workspace()
        with workers(jobs, scheduler) as executor, session.indexing("repositories") as progress:
            outcome = many.update(executor, progress=progress, **request)
        _write_workspace_update(session.output, outcome, many.folder)
        return
    ledger = session.ledger()
    if done := session.update(ledger, must_wait=True, jobs=jobs, seed=seed, **request):
        session.output.lines([describe_update(done)])
    for fault in ledger.entity_faults() if ledger.config.entities.include else ():
        session.output.warn(fault)


def _write_workspace_update(output: Output, done: WorkspaceUpdate, folder: Path) -> None:
    """Say what was done. If a repository is broken, name it and fail."""
    repositories = counted(done.repo_count, "repository", "repositories")
    changes = f"{len(done.written):,} written, {len(done.removed):,} removed"
    output.lines([f"{repositories}: {changes} in {done.seconds:.2f} s. The data set is {folder}"])
    if done.failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in sorted(done.failures.items()))
        hint = "The others are up to date. `gitledger index -C FOLDER` says what to do about one."
        raise WorkspaceError(f"{len(done.failures):,} of {repositories} failed{causes}", hint)
