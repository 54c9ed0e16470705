"""`gitledger index`."""

from pathlib import Path
from typing import Any

import click

from gitledger.cli import program
from gitledger.cli.options import PATH, LedgerOptions, ledger_options, trunk_option, workspace_option
from gitledger.errors import WorkspaceError
from gitledger.records import WorkspaceUpdate
from gitledger.render.output import Output
from gitledger.render.values import counted
from gitledger.session import workers
from gitledger.topics.events.text import describe_update


@program.command()
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="How many processes; by default one a core.")
@click.option("--rebuild", is_flag=True, help="Read every commit again. Events are kept.")
@click.option("--with", "layers", multiple=True, metavar="LAYER", help="Build this deep layer.")
@click.option("--without", multiple=True, metavar="LAYER", help="Drop this deep layer.")
@trunk_option
@click.option("--from", "seed", type=PATH, metavar="LEDGER", help="Start a new ledger from this one.")
@workspace_option
@click.option("--scheduler", metavar="ADDRESS", help="With -W, use this Dask cluster.")
@ledger_options
def index(
    options: LedgerOptions,
    jobs: int | None,
    rebuild: bool,
    layers: tuple[str, ...],
    without: tuple[str, ...],
    trunk: str | None,
    seed: Path | None,
    workspace: Path | None,
    scheduler: str | None,
) -> None:
    """Bring the ledger up to date, once."""
    if scheduler and not workspace:
        raise click.BadParameter("--scheduler needs a workspace, given with -W")
    if seed and (workspace or rebuild):
        raise click.BadParameter("--from goes with neither -W nor --rebuild")
    request: dict[str, Any] = {"rebuild": rebuild, "layers": layers, "without": without, "trunk": trunk}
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
